/* The parser's entry points, and what can be read from its result without running it. */
#include "jinja/limits.h"
#include "jinja/syntax/parser.h"

static bool start(Parser *parser, Arena *arena, Source source, Template *template, Error *err) {
    if (source.text.len > (size_t)MAX_TEMPLATE_MEGABYTES << 20)
        return fail_as(err, ERROR_COMPILATION,
                       "%.*s is larger than %d MB, the limit for a template; load data as a seed", STR_ARG(source.path),
                       MAX_TEMPLATE_MEGABYTES);
    template->source = source;
    parser_start(parser, arena, template, err);
    return true;
}

bool template_compile(Arena *arena, Source source, const Template **out, Error *err) {
    Template *template = NEW(arena, Template);
    Parser parser;
    *out = template;
    source.text = str_or(source.text, S(""));
    template->has_tags = jinja_has_tags(source.text);
    if (!template->has_tags) {
        template->source = source;
        return true;
    }
    source.text = str_with_plain_line_ends(arena, source.text);
    source.text.len -= str_ends_with(source.text, S("\n"));
    return start(&parser, arena, source, template, err) && parse_statements(&parser, &template->main.first);
}

/* Takes the opening of the block's first tag, whose word it gives. */
static bool start_block(Parser *parser, Arena *arena, const Block *block, Macro *macro, Str *tag, Error *err) {
    TRY(start(parser, arena, block->whole, &macro->template, err));
    return parser_expect(parser, TOKEN_OPEN_TAG, "'{%'") && parser_expect_name(parser, tag);
}

Str block_macro_name(Arena *arena, const Block *block) {
    if (str_is(block->kind, "macro"))
        return block->name;
    Parser parser;
    Macro macro = {0};
    Str tag;
    Error left_to_macro_compile;
    bool named = start_block(&parser, arena, block, &macro, &tag, &left_to_macro_compile) &&
                 parse_definition_name(&parser, tag, &macro.template.main, &macro.languages);
    return named ? macro.template.main.name : block->name;
}

bool macro_compile(Arena *arena, const Block *block, const Macro **out, Error *err) {
    Parser parser;
    Macro *macro = NEW(arena, Macro);
    Str tag;
    *out = macro;
    return start_block(&parser, arena, block, macro, &tag, err) &&
           parse_definition(&parser, tag, &macro->template.main, &macro->languages);
}

Strs macro_languages(const Macro *macro) { return macro->languages; }

Strs function_parameters(Arena *arena, const Function *function) {
    Strs names = {0};
    EACH (parameter, function->parameters)
        VEC_PUSH(arena, &names, parameter->variable->name.text);
    return names;
}

Strs macro_parameters(Arena *arena, const Macro *macro) { return function_parameters(arena, &macro->template.main); }

static Value literal_value(Arena *arena, const Expr *expr) {
    if (expr->kind == EXPR_CONSTANT)
        return expr->constant;
    if (expr->kind != EXPR_LIST)
        return UNDEFINED;
    List *list = list_new(arena);
    EACH (item, expr->operands)
        list_push(list, literal_value(arena, *item));
    return value_list(list);
}

static CallSite call_site(Arena *arena, const Expr *call) {
    const Expr *callee = call->operands.items[0];
    CallSite site = {.name = callee->name};
    if (callee->kind == EXPR_ATTRIBUTE)
        site.owner = callee->operands.items[0]->name;
    Value *positional = NEW_ARRAY(arena, Value, call->operands.len);
    site.args.items = positional;
    for (size_t i = 1; i < call->operands.len; i++) {
        const Expr *argument = call->operands.items[i];
        if (argument->kind == EXPR_KEYWORD) {
            site.args.named = site.args.named ? site.args.named : dict_new(arena);
            dict_put(site.args.named, value_str(argument->name), literal_value(arena, argument->operands.items[0]));
        } else if (argument->kind != EXPR_SPREAD_KEYWORDS) {
            positional[site.args.len++] = literal_value(arena, argument);
        }
    }
    return site;
}

CallSites template_call_sites(Arena *arena, const Template *template) {
    CallSites sites = {NEW_ARRAY(arena, CallSite, template->calls.len), 0, template->calls.len};
    EACH (call, template->calls)
        sites.items[sites.len++] = call_site(arena, *call);
    return sites;
}

CallSites macro_call_sites(Arena *arena, const Macro *macro) { return template_call_sites(arena, &macro->template); }
