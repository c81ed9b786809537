/* Standard output: lines that scroll and, on a terminal, a live area below them that shows what is running. Any
 * thread may call it. */
#pragma once
#include "base/str.h"

typedef enum Color { COLOR_NONE = 0, COLOR_DIM = 2, COLOR_RED = 31, COLOR_GREEN = 32, COLOR_YELLOW = 33 } Color;

void console_configure(bool colored, bool live);
/* `text` itself when colour is off. */
Str console_paint(Arena *arena, Color color, Str text);
Str console_unpaint(Arena *arena, Str text);
/* The window's columns; SIZE_MAX when no person is watching one. */
size_t console_width(void);
/* `lines` ends in a line break. */
void console_write(Str lines);

/* The live area. `name` must last until the same worker's next call; NO_STR means that the worker is idle. */
void console_begin_progress(size_t workers, size_t total);
void console_note_activity(size_t worker, Str name);
void console_note_batches(size_t worker, size_t done, size_t count);
void console_draw_progress(void);
void console_end_progress(void);
