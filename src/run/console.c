#include "run/console.h"
#include "base/buf.h"
#include "base/clock.h"
#include "value/unicode.h"
#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MAX_LIVE_WORKERS = 8, LEAST_NAME_WIDTH = 8 };

#define ERASE_BELOW "\r\033[J"

typedef struct Activity {
    Str name;
    double since;
    size_t batches_done, batch_count;
} Activity;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_colored, is_live;
static struct Progress {
    Arena *arena; /* NULL while nothing is shown */
    Activity *activities;
    size_t workers, finished, total;
    double since;
    Buf picture; /* as last drawn; it leaves the cursor at its own top, which holds even if the window is resized */
} progress;

void console_configure(bool colored, bool live) {
    is_colored = colored;
    is_live = live;
}

Str console_paint(Arena *arena, Color color, Str text) {
    return is_colored && color ? str_format(arena, "\033[%dm%.*s\033[0m", (int)color, STR_ARG(text)) : text;
}

Str console_unpaint(Arena *arena, Str text) {
    if (!is_colored || !str_contains(text, S("\033[")))
        return text;
    Buf plain = {arena};
    Str before;
    while (str_cut(text, S("\033["), &before, &text)) {
        buf_add(&plain, before);
        str_cut(text, S("m"), &before, &text);
    }
    buf_add(&plain, before);
    return buf_str(&plain);
}

/* Both sizes are 0 where they are not known. */
static struct winsize window_size(void) {
    struct winsize window = {0};
    if (is_live)
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    return window;
}

size_t console_width(void) {
    size_t columns = window_size().ws_col;
    return columns ? columns : SIZE_MAX;
}

/* One write, so that the live area does not flicker. */
static void write_above_picture(Str lines) {
    Arena *scratch = arena_new();
    Str text = str_format(scratch, ERASE_BELOW "%.*s%.*s", STR_ARG(lines), STR_ARG(progress.picture));
    fwrite(text.ptr, 1, text.len, stdout);
    arena_free(scratch);
}

void console_write(Str lines) {
    pthread_mutex_lock(&lock);
    if (progress.picture.len)
        write_above_picture(lines);
    else
        fwrite(lines.ptr, 1, lines.len, stdout);
    fflush(stdout);
    pthread_mutex_unlock(&lock);
}

void console_begin_progress(size_t workers, size_t total) {
    if (!is_live)
        return;
    Arena *arena = arena_new();
    pthread_mutex_lock(&lock);
    progress = (struct Progress){arena,
                                 NEW_ARRAY(arena, Activity, workers),
                                 workers,
                                 .total = total,
                                 .since = clock_seconds(),
                                 .picture = {arena}};
    pthread_mutex_unlock(&lock);
}

void console_note_activity(size_t worker, Str name) {
    pthread_mutex_lock(&lock);
    if (worker < progress.workers) {
        progress.finished += !name.ptr;
        progress.activities[worker] = (Activity){name, clock_seconds()};
    }
    pthread_mutex_unlock(&lock);
}

void console_note_batches(size_t worker, size_t done, size_t count) {
    pthread_mutex_lock(&lock);
    if (worker < progress.workers) {
        progress.activities[worker].batches_done = done;
        progress.activities[worker].batch_count = count;
    }
    pthread_mutex_unlock(&lock);
}

/* In a narrow window the name gives way. */
static Str activity_line(Arena *arena, const Activity *activity, double now, size_t width) {
    Str time = str_format(arena, "%7.1fs  ", now - activity->since), name = activity->name, batches = S("");
    if (activity->batch_count)
        batches = str_format(arena, "  (batches: %zu done, %zu left)", activity->batches_done,
                             activity->batch_count - activity->batches_done);
    size_t taken = time.len + batches.len, room = width > taken + LEAST_NAME_WIDTH ? width - taken : LEAST_NAME_WIDTH;
    if (unicode_length(name) > room)
        name = str_concat(arena, unicode_slice(name, 0, room - strlen("...")), S("..."));
    return unicode_slice(str_format(arena, "%s%.*s%s", time.ptr, STR_ARG(name), batches.ptr), 0, width);
}

/* A live area taller than the window could not be erased. */
static size_t room_for_workers(void) {
    size_t rows = window_size().ws_row;
    return rows && rows <= MAX_LIVE_WORKERS ? rows - 1 : MAX_LIVE_WORKERS;
}

/* With wrapping off, each line takes exactly one row, however wide its letters are. */
static void compose_picture(Arena *scratch, Buf *picture) {
    double now = clock_seconds();
    size_t width = console_width(), most = room_for_workers(), running = 0;
    picture->len = 0;
    buf_cstr(picture, "\033[?7l");
    for (size_t i = 0; i < progress.workers; i++)
        if (progress.activities[i].name.ptr && ++running <= most)
            buf_format(picture, "%.*s\n", STR_ARG(activity_line(scratch, &progress.activities[i], now, width)));
    Str totals = str_format(scratch, "%7.1fs  %zu of %zu done, %zu running", now - progress.since, progress.finished,
                            progress.total, running);
    buf_add(picture, console_paint(scratch, COLOR_DIM, str_take(totals, width)));
    buf_cstr(picture, "\033[?7h\r");
    if (running && most)
        buf_format(picture, "\033[%zuA", running < most ? running : most);
}

void console_draw_progress(void) {
    pthread_mutex_lock(&lock);
    if (progress.arena) {
        Arena *scratch = arena_new();
        compose_picture(scratch, &progress.picture);
        arena_free(scratch);
        write_above_picture(S(""));
        fflush(stdout);
    }
    pthread_mutex_unlock(&lock);
}

void console_end_progress(void) {
    pthread_mutex_lock(&lock);
    if (progress.picture.len) {
        fputs(ERASE_BELOW, stdout);
        fflush(stdout);
    }
    if (progress.arena)
        arena_free(progress.arena);
    progress = (struct Progress){0};
    pthread_mutex_unlock(&lock);
}
