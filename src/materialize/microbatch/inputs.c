#include "materialize/microbatch/inputs.h"
#include "base/clock.h"
#include "base/log.h"
#include "materialize/incremental/lineage.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/rendering.h"
#include "materialize/microbatch/schedule.h"

#define ANOTHER_BATCH_LATER (400 * MICROS_PER_DAY)

static bool add_parent(Context *context, const Node *parent, Str *unclaimed_sql, Inputs *inputs) {
    Arena *arena = context->arena;
    Relation *relation;
    TRY(context_input_relation(context, parent, &relation));
    Str cut = value_text(arena, value_relation(relation));
    Relation *whole = relation_copy(arena, relation);
    whole->window.is_set = false;
    Input input = {parent->name, parent, value_relation(whole),
                   relation->window.is_set ? relation->event_time : NO_STR};

    /* Where the name stands outside its filter, as after .render(), every batch reads all of it. */
    Str name = value_text(arena, input.rows);
    if (input.event_time.ptr)
        *unclaimed_sql = str_replace(arena, *unclaimed_sql, cut, S("()"));
    if (!node_is_ephemeral(parent) && str_contains(*unclaimed_sql, name))
        input.event_time = NO_STR;
    *unclaimed_sql = str_replace(arena, *unclaimed_sql, name, S("()"));

    if (node_is_ephemeral(parent)) {
        Context *own = context_new(arena, context->runtime, MODE_EXECUTE, (Node *)parent, context->err);
        own->session = context->session;
        Str sql;
        TRY(context_node_sql(own, &sql));
        input.rows = rows_of_query(arena, sql);
    }
    VEC_PUSH(arena, inputs, input);
    return true;
}

static bool add_if_stored(Context *context, Strs parts, Inputs *inputs) {
    Relation *found, *own = context_relation_of(context, context->node);
    Relation *wanted = relation_of_parts(context->arena, context->output, parts);
    if (str_eq_nocase(wanted->identifier, own->identifier) && str_eq_nocase(wanted->schema, own->schema))
        return true;
    EACH (input, *inputs)
        if (!input->node && str_eq(input->name, relation_render(context->arena, wanted)))
            return true;
    TRY(catalog_find(context, wanted, &found));
    if (found)
        VEC_PUSH(context->arena, inputs, (Input){relation_render(context->arena, wanted), NULL, value_relation(found)});
    return true;
}

/* A file that is named after the batch is no input of the others, and may be gone by now. */
static bool add_files(Context *context, Str sql, Inputs *inputs) {
    Strs reads =
        context->output->dialect->embedded ? lineage_files(context->arena, context->output->dialect, sql) : (Strs){0};
    if (!reads.len)
        return true;
    Schedule schedule = schedule_of(context->node);
    int64_t later = context->batch.start + ANOTHER_BATCH_LATER;
    Context *other = schedule_context(context->arena, context, schedule, schedule_batch_at(schedule, later));
    Str other_sql;
    TRY(render_without_writing(other, &other_sql));
    EACH (read, reads)
        if (str_contains(other_sql, *read))
            VEC_PUSH(context->arena, inputs, (Input){*read, NULL, value_str(*read)});
    return true;
}

bool inputs_find(Context *batch_context, Str sql, Inputs *out) {
    *out = (Inputs){0};
    EACH (parent, batch_context->node->parents)
        if ((*parent)->kind != NODE_FUNCTION && ((*parent)->relation_name.len || node_is_ephemeral(*parent)))
            TRY(add_parent(batch_context, *parent, &sql, out));
    TableNames named = lineage_tables(batch_context->arena, batch_context->output->dialect, sql);
    EACH (parts, named)
        TRY(add_if_stored(batch_context, *parts, out));
    return add_files(batch_context, sql, out);
}

bool inputs_warn_of_null_times(Build *build, Inputs inputs) {
    EACH (input, inputs) {
        int64_t count = 0;
        if (input->event_time.ptr)
            TRY(count_rows(build, input->rows,
                           one_text(build->arena, str_concat(build->arena, input->event_time, S(" is null"))), &count));
        if (count)
            TRY(log_warning(
                build->err, "NullEventTime",
                "%.*s: %lld rows of %.*s have a NULL %.*s (its event_time), so no batch reads them. Fill it "
                "in, or filter those rows out.",
                STR_ARG(build->node->name), (long long)count, STR_ARG(input->name), STR_ARG(input->event_time)));
    }
    return true;
}
