/* Under state_modified_compare_more_unrendered_values, `unrendered_config` keeps the templates of properties files and
 * config() calls too, so that a node is not modified merely by running in another environment. */
#include "parse/properties.h"

/* Leaves a key that a stronger layer of config has set. */
static void restore(Node *node, const Dict *rendered, Value key, Value written) {
    Value *kept = dict_find(node->unrendered_config, key), *given = rendered ? dict_find(rendered, key) : NULL;
    if (kept && given && value_equal(*kept, *given))
        *kept = written;
}

static void restore_entry(Node *node, const Dict *rendered, const Dict *written) {
    const Dict *config = dict_get_dict(written, "config");
    for (size_t i = 0; config && i < config->len; i++)
        restore(node, dict_get_dict(rendered, "config"), config->items[i].key, config->items[i].value);
}

static void restore_property(const Draft *draft) {
    const Property *property = draft->property;
    List versions = list_at(property->data, "versions"), written = list_at(property->unrendered, "versions");
    for (size_t i = 0; i < versions.len && i < written.len; i++)
        if (versions.items[i].dict == draft->version && written.items[i].type == TYPE_DICT)
            restore_entry(draft->node, draft->version, written.items[i].dict);
    restore_entry(draft->node, property->data, property->unrendered);
}

static void mark_computed_arguments(const Draft *draft, const Dict *arguments) {
    EACH (argument, *arguments)
        if (argument->value.type == TYPE_UNDEFINED)
            EACH (call, *draft->config_calls)
                restore(draft->node, call->dict, argument->key, value_cstr(UNRENDERED_ARGUMENT "...)"));
}

bool unrendered_restore(const Task *task, const Draft *draft) {
    const Node *node = draft->node;
    if (!node->is_python && draft->config_calls->len) {
        const Template *template;
        TRY(template_compile(task->scratch, (Source){task->path, node->raw_code}, &template, task->err));
        CallSites sites = template_call_sites(task->scratch, template);
        EACH (site, sites)
            if (!site->owner.len && str_is(site->name, "config") && site->args.named)
                mark_computed_arguments(draft, site->args.named);
    }
    if (draft->property)
        restore_property(draft);
    return true;
}
