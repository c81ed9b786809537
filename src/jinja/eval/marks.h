/* What the engine notes in Value.marks. */
#pragma once

enum {
    MARK_ASSIGNED = 1 << 0, /* tells an undefined that was assigned from a slot that never was */
    MARK_LENIENT = 1 << 1,  /* an undefined that survives any attribute, index or call */
    MARK_ESCAPED = 1 << 2,  /* text that `escape` leaves alone */
    MARK_GROUP = 1 << 3,    /* a pair from `groupby`, with `grouper` and `list` */
    MARK_UNSHARED = 1 << 4, /* a list that only its namespace holds, so that `+` may extend it */
    MARK_MEMBER = 1 << 5,   /* text that stands for an enum's member, with `value` */
    /* How a native render converts the value. */
    MARK_AS_TEXT = 1 << 6,
    MARK_AS_BOOL = 1 << 7,
    MARK_AS_NUMBER = 1 << 8,
    MARK_AS_NATIVE = 1 << 9,
    MARKS_OF_CONVERSION = MARK_AS_TEXT | MARK_AS_BOOL | MARK_AS_NUMBER | MARK_AS_NATIVE,
};
