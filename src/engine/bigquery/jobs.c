#include "engine/bigquery/jobs.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/log.h"
#include "base/map.h"
#include "engine/bigquery/metadata.h"
#include "engine/bigquery/rest.h"
#include "engine/bigquery/rows.h"
#include "engine/sql_scan.h"
#include "value/json.h"
#include <math.h>

enum { MILLISECONDS_PER_SECOND = 1000 };
static const double first_pause_seconds = 0.05, longest_pause_seconds = 2;

typedef struct Job {
    Link *link;
    Arena *arena;
    Str project, id, location;
    const Dict *resource; /* as last heard of; NULL until then */
    bool may_exist;
} Job;

static Job job_new(Link *link, Arena *arena) {
    const Dict *settings = link->server->settings;
    return (Job){link, arena, dict_get_str(settings, "execution_project"),
                 str_concat(arena, S("drip_"), random_uuid(arena)), dict_get_str(settings, "location")};
}

static Dict *new_member(Dict *parent, const char *name) {
    Dict *member = dict_new(parent->arena);
    dict_set(parent, name, value_dict(member));
    return member;
}

static Str job_body(const Job *job, Dict *configuration) {
    Dict *body = dict_new(job->arena), *reference = new_member(body, "jobReference");
    dict_set(reference, "projectId", value_str(job->project));
    dict_set(reference, "jobId", value_str(job->id));
    if (job->location.len)
        dict_set(reference, "location", value_str(job->location));
    dict_set(body, "configuration", value_dict(configuration));
    return json_text(job->arena, value_dict(body));
}

static Buf job_url(const Job *job, Arena *arena, const char *collection, const char *action) {
    Buf url = rest_project_url(job->link, arena, job->project);
    rest_add_path(&url, collection, job->id);
    buf_cstr(&url, action);
    if (job->location.len)
        http_add_parameter(&url, S("location"), job->location);
    return url;
}

static const Dict *part_of(const Job *job, const char *section, const char *name) {
    return dict_get_dict(dict_get_dict(job->resource, section), name);
}

static bool is_done(const Job *job) {
    return str_is(dict_get_str(dict_get_dict(job->resource, "status"), "state"), "DONE");
}

static bool take_resource(Job *job, const Dict *resource, Error *err) {
    if (!dict_get_dict(resource, "status"))
        return link_garbled(job->link, err);
    job->resource = resource;
    job->location = str_or(dict_get_str(dict_get_dict(resource, "jobReference"), "location"), job->location);
    return true;
}

static bool look_up(Job *job, Error *err) {
    Buf url = job_url(job, job->arena, "jobs", "");
    Answer answer;
    return rest_call(job->link, job->arena, (HttpRequest){.url = buf_str(&url)}, &answer, err) &&
           take_resource(job, answer.json, err);
}

/* A conflict means that an earlier try got through, though its reply did not. */
static bool submit(Job *job, HttpRequest request, Error *err) {
    Answer answer;
    bool ok = rest_call(job->link, job->arena, request, &answer, err);
    bool exists = answer.reply.status == HTTP_CONFLICT && answer.in_doubt;
    job->may_exist = ok || answer.in_doubt;
    log_say(LOG_DEBUG, "BigQueryJob", "BigQuery job %.*s:%.*s", STR_ARG(job->project), STR_ARG(job->id));
    return exists ? look_up(job, err) : ok && take_resource(job, answer.json, err);
}

/* The server holds this request until the query ends or ten seconds pass. It answers a failed query with an error that
 * only looks worth retrying, so it is sent once, and the outcome is looked up afterwards. */
static bool hold_for_results(const Job *job) {
    Buf url = job_url(job, job->arena, "queries", "");
    http_add_parameter(&url, S("maxResults"), S("0"));
    return rest_try(job->link, job->arena, (HttpRequest){.url = buf_str(&url)});
}

static bool await_end(Job *job, bool is_query, Error *err) {
    for (int polls = 0; !is_done(job); polls++) {
        bool has_waited = is_query && hold_for_results(job);
        if (!has_waited)
            TRY(http_wait(job->link->http, fmin(first_pause_seconds * exp2(polls), longest_pause_seconds), err));
        TRY(look_up(job, err));
    }
    return true;
}

static bool cancel(Link *link, Arena *scratch, void *data, Error *err) {
    Buf url = job_url(data, scratch, "jobs", "/cancel");
    Answer answer;
    return rest_send(link, scratch, (HttpRequest){.url = buf_str(&url), .body = S("")}, &answer, err);
}

/* True once the job has ended, whether or not it succeeded. */
static bool run_to_end(Job *job, HttpRequest request, bool is_query, Error *err) {
    if (submit(job, request, err) && await_end(job, is_query, err))
        return true;
    TRY(job->may_exist);
    link_tidy(job->link, cancel, job);
    return fail(err, "%s\nThe job %.*s may or may not have taken effect; drip asked BigQuery to cancel it.",
                err->message, STR_ARG(job->id));
}

static bool check_outcome(const Job *job, Error *err) {
    const Dict *fault = part_of(job, "status", "errorResult");
    return !fault || fail(err, "%.*s (job %.*s)", STR_ARG(dict_get_str(fault, "message")), STR_ARG(job->id));
}

static Dict *query_configuration(const Job *job, Str sql) {
    const Dict *settings = job->link->server->settings;
    Dict *configuration = dict_new(job->arena), *query = new_member(configuration, "query");
    dict_set(query, "query", value_str(sql));
    dict_set(query, "useLegacySql", value_bool(false));
    if (str_eq_nocase(dict_get_str(settings, "priority"), S("batch")))
        dict_set(query, "priority", value_cstr("BATCH"));
    long long bytes = dict_get_int(settings, "maximum_bytes_billed", 0);
    long long milliseconds = dict_get_int(settings, "job_execution_timeout_seconds", 0) * MILLISECONDS_PER_SECOND;
    if (bytes)
        dict_set(query, "maximumBytesBilled", value_str(str_format(job->arena, "%lld", bytes)));
    if (milliseconds)
        dict_set(configuration, "jobTimeoutMs", value_str(str_format(job->arena, "%lld", milliseconds)));
    if (dict_get_str(settings, "reservation").len)
        dict_set(configuration, "reservation", dict_get(settings, "reservation"));
    return configuration;
}

/* A script's figures include those of its statements. */
static void note_statistics(const Job *job, RowSink *sink) {
    const Dict *statistics = part_of(job, "statistics", "query");
    Reply *reply = sink->reply;
    reply->bytes_processed += dict_get_int(statistics, "totalBytesProcessed", 0);
    reply->bytes_billed += dict_get_int(statistics, "totalBytesBilled", 0);
    reply->slot_ms += dict_get_int(statistics, "totalSlotMs", 0);
    reply->rows_affected = dict_get_int(statistics, "numDmlAffectedRows", -1);
    reply->query_id = str_copy(sink->arena, job->id);
    Str kind = str_or(dict_get_str(statistics, "statementType"), S("OK"));
    kind = str_take(kind, str_find(kind, S("_AS_SELECT")));
    reply->status = str_copy(sink->arena, str_replace(job->arena, kind, S("_"), S(" ")));
}

/* A failed statement has changed nothing, but a failed script may have got part of the way. */
static bool may_run_again(const Job *job, bool is_script) {
    return !is_script && rest_is_passing_fault(dict_get_str(part_of(job, "status", "errorResult"), "reason"));
}

static bool read_page(const Job *job, Arena *arena, RowSink *sink, Buf *token, Error *err) {
    Buf url = job_url(job, arena, "queries", "");
    http_add_parameter(&url, S("formatOptions.useInt64Timestamp"), S("true"));
    if (sink->wanted != SIZE_MAX)
        http_add_parameter(&url, S("maxResults"), str_format(arena, "%zu", sink->wanted - sink->reply->row_count));
    if (token->len)
        http_add_parameter(&url, S("pageToken"), buf_str(token));
    Answer answer;
    TRY(rest_call(job->link, arena, (HttpRequest){.url = buf_str(&url)}, &answer, err));
    token->len = 0;
    buf_add(token, dict_get_str(answer.json, "pageToken"));
    return (dict_get_bool(answer.json, "jobComplete", false) && rows_add_page(sink, arena, answer.json)) ||
           link_garbled(job->link, err);
}

static bool read_rows(const Job *job, RowSink *sink, Error *err) {
    Buf token = {job->arena};
    bool ok;
    do {
        Arena *page = arena_new();
        ok = read_page(job, page, sink, &token, err);
        arena_free(page);
    } while (ok && token.len && !sink_is_full(sink));
    return ok;
}

bool job_query(Link *link, Statement *statement, Error *err) {
    Arena *scratch = statement->scratch;
    bool is_script = sql_split(scratch, statement->sql, &bigquery_syntax).len > 1;
    for (int64_t attempt = 0;; attempt++) {
        Job job = job_new(link, scratch);
        Buf url = rest_project_url(link, scratch, job.project);
        buf_cstr(&url, "/jobs");
        Str body = job_body(&job, query_configuration(&job, statement->sql));
        TRY(run_to_end(&job, (HttpRequest){.url = buf_str(&url), .body = body}, true, err));
        note_statistics(&job, &statement->sink);
        if (check_outcome(&job, err))
            return !statement->sink.wanted || read_rows(&job, &statement->sink, err);
        TRY(may_run_again(&job, is_script) && attempt < dict_get_int(link->server->settings, "job_retries", 0) &&
            link_wait_to_retry(link, attempt, err));
    }
}

/* The table's own description of the file's columns, in the file's order. */
static bool loaded_fields(Link *link, Arena *arena, const Load *load, Value *out, Error *err) {
    const Dict *table;
    TRY(metadata_resource(link, arena, (TableName){load->database, load->schema, load->name}, &table, err));
    Map stored = {arena};
    const List *fields = rows_fields(arena, dict_get_dict(table, "schema"));
    EACH (field, *fields)
        map_put(&stored, str_lower(arena, dict_get_str(field->dict, "name")), field->dict);
    *out = value_list(list_new(arena));
    EACH (field, load->fields) {
        Dict *found = map_get(&stored, str_lower(arena, field->name));
        if (!found)
            return fail(err, "%.*s has no column %.*s to load", STR_ARG(load->table), STR_ARG(field->name));
        list_push(out->list, value_dict(found));
    }
    return true;
}

static Dict *load_configuration(Arena *arena, const Load *load, Value fields) {
    Dict *configuration = dict_new(arena), *options = new_member(configuration, "load");
    Dict *table = new_member(options, "destinationTable");
    dict_set(table, "projectId", value_str(load->database));
    dict_set(table, "datasetId", value_str(load->schema));
    dict_set(table, "tableId", value_str(load->name));
    dict_set(new_member(options, "schema"), "fields", fields);
    dict_set(options, "sourceFormat", value_cstr("CSV"));
    dict_set(options, "allowQuotedNewlines", value_bool(true));
    dict_set(options, "preserveAsciiControlCharacters", value_bool(true));
    dict_set(options, "createDisposition", value_cstr("CREATE_NEVER"));
    dict_set(options, "writeDisposition", value_cstr("WRITE_APPEND"));
    return configuration;
}

/* Only the query of the address that comes back is kept, so that the token goes to no host but the profile's. */
static bool open_upload(const Job *job, Dict *configuration, Str *out, Error *err) {
    Str jobs = str_format(job->arena, "%.*s/upload/bigquery/v2/projects/%s/jobs",
                          STR_ARG(job->link->server->endpoint.url), http_escape(job->arena, job->project).ptr);
    HttpRequest request = {.url = str_concat(job->arena, jobs, S("?uploadType=resumable")),
                           .body = job_body(job, configuration)};
    Answer answer;
    TRY(rest_send(job->link, job->arena, request, &answer, err));
    Str location = http_header(&answer.reply, "Location"), query = str_skip(location, str_find(location, S("?")));
    *out = str_concat(job->arena, jobs, query);
    return query.len || link_garbled(job->link, err);
}

bool job_load(Link *link, Arena *scratch, const Load *load, int64_t *row_count, Error *err) {
    Job job = job_new(link, scratch);
    Value fields;
    HttpRequest upload = {"PUT", .body_path = load->path};
    TRY(loaded_fields(link, scratch, load, &fields, err));
    TRY(open_upload(&job, load_configuration(scratch, load, fields), &upload.url, err));
    TRY(run_to_end(&job, upload, false, err) && check_outcome(&job, err));
    *row_count = dict_get_int(part_of(&job, "statistics", "load"), "outputRows", 0);
    return true;
}
