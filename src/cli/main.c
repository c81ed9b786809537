#include "base/parallel.h"
#include "base/process.h"
#include "cli/completion.h"
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct Program {
    Arena *arena;
    Strs words;
    ExitCode exit_code;
} Program;

static void *run_program(void *data) {
    Program *program = data;
    Strs words = program->words;
    if (words.len && str_is(words.items[0], "__complete"))
        program->exit_code = completion_offer(program->arena, (Strs){words.items + 1, words.len - 1});
    else
        program->exit_code = invoke(program->arena, words);
    return NULL;
}

int main(int count, char **words) {
    process_fill_standard_files();
    /* A terminal too gets each update of the live area whole. */
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
    /* A reader that goes away, such as `head`, must not end a run halfway. */
    signal(SIGPIPE, SIG_IGN);
    Program program = {arena_new()};
    for (int i = 1; i < count; i++)
        VEC_PUSH(program.arena, &program.words, str_of(words[i]));
    pthread_join(thread_start(run_program, &program), NULL);
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    arena_free(program.arena);
    return (int)program.exit_code;
#else
    /* The databases are closed. Freeing memory and unloading libraries would only take time. */
    fflush(NULL);
    _exit((int)program.exit_code);
#endif
}
