#include "cli/completion.h"
#include "base/embedded.h"
#include <stdio.h>

#define LIST_NODES                                                                                                     \
    S("ls --quiet --no-print --no-write-json --log-level-file none --output name --resource-type model seed snapshot")

static void offer_commands(Str group) {
    Str offered = NO_STR;
    for (const Subcommand *command = subcommands; command < subcommands + COMMAND_COUNT; command++) {
        Str first, second;
        str_cut(str_of(command->words), S(" "), &first, &second);
        if (group.len && str_eq(first, group))
            printf("%.*s:%s\n", STR_ARG(second), command->summary);
        else if (!group.len && !str_eq(first, offered))
            printf("%.*s:%s\n", STR_ARG(first), command->summary);
        offered = first;
    }
}

static void offer_flags(Arena *arena, const Subcommand *command) {
    for (const Option *option = options; option->key; option++)
        if (option->help && option_applies(option, command))
            printf("%s:%s\n", option_useful_name(arena, option).ptr, option->help);
}

/* The last flag typed, and how many values it has had; NULL when there is none. */
static const Option *last_option(Strs words, const Subcommand *command, size_t *value_count) {
    bool is_negated;
    for (*value_count = 0; *value_count < words.len; ++*value_count) {
        Str word = words.items[words.len - 1 - *value_count];
        if (str_starts_with(word, S("-")))
            return option_find(word, command, &is_negated);
    }
    return NULL;
}

ExitCode completion_offer(Arena *arena, Strs words) {
    Arguments arguments;
    Error err;
    bool is_whole = arguments_parse(arena, words, &arguments, &err);
    size_t value_count;
    const Option *option = last_option(words, arguments.command, &value_count);
    bool wants_value = !is_whole && option && option->kind != OPTION_SWITCH && !value_count;
    if (wants_value && option_has_choices(option))
        puts(str_replace(arena, str_of(option->values), S("|"), S("\n")).ptr);
    else if (!wants_value && !arguments.command)
        offer_commands(arguments.group);
    else if (!wants_value && command_id(arguments.command) == COMMAND_COMPLETION)
        puts("bash\nzsh");
    else if (!wants_value)
        offer_flags(arena, arguments.command);
    bool lists_nodes = option && str_is(str_of(option->values), "NODES");
    return lists_nodes ? invoke(arena, str_split(arena, LIST_NODES, S(" "))) : EXIT_OK;
}

bool command_completion(Invocation *invocation, Error *err) {
    Str shell = dict_get_str(flags_of(invocation), "shell");
    Str script = embedded_find(str_concat(invocation->arena, S("assets/completion/"), shell).ptr);
    if (!script.ptr)
        return fail_as(err, ERROR_USAGE, "name a shell: bash or zsh");
    fwrite(script.ptr, 1, script.len, stdout);
    return true;
}
