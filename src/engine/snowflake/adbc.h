/* The part of ADBC 1.1 and of Arrow's C stream interface that drip uses, and the loading of Snowflake's driver. */
#pragma once
#include "engine/library.h"

typedef struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, child_count;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
} ArrowSchema;

typedef struct ArrowArray {
    int64_t length, null_count, offset, buffer_count, child_count;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
} ArrowArray;

typedef struct ArrowStream {
    int (*get_schema)(struct ArrowStream *, ArrowSchema *out);
    int (*get_next)(struct ArrowStream *, ArrowArray *out);
    const char *(*get_last_error)(struct ArrowStream *);
    void (*release)(struct ArrowStream *);
    void *private_data;
} ArrowStream;

typedef struct AdbcError {
    char *message;
    int32_t vendor_code;
    char sqlstate[5];
    void (*release)(struct AdbcError *);
    void *private_data, *private_driver;
} AdbcError;

/* A database, a connection or a statement. */
typedef struct AdbcHandle {
    void *private_data, *private_driver;
} AdbcHandle;

typedef uint8_t AdbcStatus; /* 0 is success */

typedef struct Adbc {
    AdbcStatus (*DatabaseNew)(AdbcHandle *, AdbcError *);
    AdbcStatus (*DatabaseSetOption)(AdbcHandle *, const char *key, const char *value, AdbcError *);
    AdbcStatus (*DatabaseInit)(AdbcHandle *, AdbcError *);
    AdbcStatus (*DatabaseRelease)(AdbcHandle *, AdbcError *);
    AdbcStatus (*ConnectionNew)(AdbcHandle *, AdbcError *);
    AdbcStatus (*ConnectionInit)(AdbcHandle *, AdbcHandle *database, AdbcError *);
    AdbcStatus (*ConnectionRelease)(AdbcHandle *, AdbcError *);
    AdbcStatus (*StatementNew)(AdbcHandle *connection, AdbcHandle *, AdbcError *);
    AdbcStatus (*StatementSetSqlQuery)(AdbcHandle *, const char *sql, AdbcError *);
    AdbcStatus (*StatementExecuteQuery)(AdbcHandle *, ArrowStream *rows, int64_t *rows_affected, AdbcError *);
    AdbcStatus (*StatementCancel)(AdbcHandle *, AdbcError *);
    AdbcStatus (*StatementRelease)(AdbcHandle *, AdbcError *);
} Adbc;

/* Filled by loading adbc_library. */
extern Adbc adbc;
extern Library adbc_library;

/* True for success. Otherwise it moves the driver's words from `fault` to `err`. */
MUST_USE bool adbc_check(AdbcStatus status, AdbcError *fault, Error *err);
