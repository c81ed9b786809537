/* Everything that drip says goes through here, so that secrets are masked once. Any thread may call it. */
#pragma once
#include "base/error.h"

typedef enum LogLevel { LOG_DEBUG, LOG_INFO, LOG_WARN, LOG_ERROR } LogLevel;

typedef struct LogField {
    const char *key;
    Str text;
} LogField;

typedef struct LogEvent {
    LogLevel level;
    const char *name; /* dbt's name for the event, such as "SQLQuery" or "JinjaLogInfo" */
    Str message;
    bool plain;         /* a command's answer, or print(): no time stamp, and shown under --quiet too */
    LogField fields[2]; /* for the JSON form's `data`; the sink masks them */
} LogEvent;

/* The command line installs the sink that prints; without one, events are dropped. Messages arrive masked. */
void log_set_sink(void (*sink)(const LogEvent *event));
void log_emit(LogEvent event);
PRINTF_LIKE(3) void log_say(LogLevel level, const char *name, const char *format, ...);

/* A warning that --warn-error and its options may silence or turn into a failure, in which case it gives false. */
MUST_USE PRINTF_LIKE(3) bool log_warning(Error *err, const char *name, const char *format, ...);
typedef enum WarningFate { WARNING_SHOWN, WARNING_SILENCED, WARNING_FATAL } WarningFate;
void log_set_warning_policy(WarningFate (*fate_of)(const char *name));
WarningFate log_warning_fate(const char *name);
