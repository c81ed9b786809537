#include "engine/snowflake/adbc.h"
#include <stdlib.h>

#define NO_PROBES "SNOWFLAKE_DISABLE_PLATFORM_DETECTION"

Adbc adbc;

#define ADBC_SYMBOL(member) SYMBOL(adbc, Adbc, member)
static const Symbol symbols[] = {
    ADBC_SYMBOL(DatabaseNew),
    ADBC_SYMBOL(DatabaseSetOption),
    ADBC_SYMBOL(DatabaseInit),
    ADBC_SYMBOL(DatabaseRelease),
    ADBC_SYMBOL(ConnectionNew),
    ADBC_SYMBOL(ConnectionInit),
    ADBC_SYMBOL(ConnectionRelease),
    ADBC_SYMBOL(StatementNew),
    ADBC_SYMBOL(StatementSetSqlQuery),
    ADBC_SYMBOL(StatementExecuteQuery),
    ADBC_SYMBOL(StatementCancel),
    ADBC_SYMBOL(StatementRelease),
    {0},
};

/* As it loads, the driver probes cloud metadata addresses unless the environment forbids that. It is written in Go,
 * whose runtime reads the environment that the process started with and never sees setenv. */
static char **first_environment;
static bool probes_are_off;

__attribute__((constructor)) static void note_first_environment(int count, char **arguments) {
    first_environment = arguments + count + 1;
}

static char **first_entry(const char *name) {
    for (char **entry = first_environment; *entry; entry++)
        if (str_is((Str){*entry, strcspn(*entry, "=")}, name))
            return entry;
    return NULL;
}

/* The first environment cannot grow, so the setting takes the place of a variable that means nothing to the driver.
 * After setenv the C library has a copy of its own, so nothing else misses that variable. */
static void turn_probes_off(void) {
    static char setting[] = NO_PROBES "=true";
    static const char *const places[] = {NO_PROBES, "_", "SHLVL", "OLDPWD", "PWD", "TERM", "LANG", "PATH"};
    if (setenv(NO_PROBES, "true", true))
        return;
    for (size_t i = 0; i < COUNT_OF(places) && !probes_are_off; i++) {
        char **entry = first_entry(places[i]);
        probes_are_off = entry != NULL;
        if (entry)
            *entry = setting;
    }
}

static bool forbid_probes(Error *err) {
    if (!probes_are_off)
        turn_probes_off();
    return probes_are_off ||
           fail(err, "set %s=true, which keeps Snowflake's driver from probing cloud metadata addresses", NO_PROBES);
}

Library adbc_library = {"libadbc_driver_snowflake.so",   "DRIP_SNOWFLAKE_LIBRARY", symbols, forbid_probes,
                        "adbc-driver-snowflake==1.11.0", "adbc_driver_snowflake"};

bool adbc_check(AdbcStatus status, AdbcError *fault, Error *err) {
    if (!status)
        return true;
    error_set(err, ERROR_DATABASE, "%s", fault->message ? fault->message : "Snowflake's driver failed");
    if (fault->release)
        fault->release(fault);
    *fault = (AdbcError){0};
    return false;
}
