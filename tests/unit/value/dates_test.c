/* Dates, times and zones; the expected text is Python's and pytz's. */
#include "value/expression.h"

static void dates_do_arithmetic(void **state) {
    assert_prints("datetime.date(2024, 3, 1) - datetime.timedelta(hours=25)", "2024-02-29");
    assert_prints("[datetime.datetime(2024, 3, 1) - datetime.datetime(2024, 3, 2, 0, 0, 1)]",
                  "[datetime.timedelta(days=-2, seconds=86399)]");
    assert_prints("datetime.timedelta(days=1.5, microseconds=1) * -2", "-4 days, 23:59:59.999998");
    assert_prints("[datetime.timedelta(1) / datetime.timedelta(hours=5), datetime.timedelta(1) // 7]",
                  "[4.8, datetime.timedelta(seconds=12342, microseconds=857142)]");
    assert_prints("[datetime.date(2021, 1, 3).isocalendar(), datetime.date.fromisocalendar(2020, 53, 7)]",
                  "[datetime.IsoCalendarDate(year=2020, week=53, weekday=7), datetime.date(2021, 1, 3)]");
    assert_prints("datetime.datetime.fromisoformat('2024-01-01T00:30+01:00').utctimetuple()[:4]", "(2023, 12, 31, 23)");
    assert_prints("[datetime.date.min, datetime.time.max, datetime.date(2024, 12, 31).timetuple().tm_yday]",
                  "[datetime.date(1, 1, 1), datetime.time(23, 59, 59, 999999), 366]");
    assert_prints("datetime.datetime.combine(datetime.date(1969, 12, 31), datetime.time(7, 30))",
                  "1969-12-31 07:30:00");
    assert_refused("datetime.date(2023, 2, 29)", "out of range");
    assert_refused("datetime.date.max + datetime.timedelta(1)", "out of range");
    assert_refused("datetime.date(2024, 1, 1) < datetime.datetime(2024, 1, 1)", "'date' and 'datetime'");
}

static void dates_are_read_and_written(void **state) {
    assert_prints("datetime.datetime(2024, 2, 9, 13, 5, 0, 7).strftime('%-d %b %I%p %f%z %U %G-%V %%')",
                  "9 Feb 01PM 000007 05 2024-06 %");
    assert_prints("datetime.datetime(2024, 2, 9, 13, 5, 0, 7000).isoformat(' ', 'milliseconds')",
                  "2024-02-09 13:05:00.007");
    assert_prints("datetime.datetime.strptime('9 feb 24 12:05 AM +0530', '%d %b %y %I:%M %p %z')",
                  "2024-02-09 00:05:00+05:30");
    assert_prints("datetime.datetime.strptime('2024 09 0', '%Y %U %w')", "2024-03-03 00:00:00");
    assert_prints("[datetime.datetime.fromisoformat('20240309T0102Z')]",
                  "[datetime.datetime(2024, 3, 9, 1, 2, tzinfo=datetime.timezone.utc)]");
    assert_prints("datetime.datetime.utcfromtimestamp(-0.25)", "1969-12-31 23:59:59.750000");
    assert_refused("datetime.datetime.strptime('2024-02-30', '%Y-%m-%d')", "not a date");
    assert_refused("datetime.date.fromisoformat('2024-3-9')", "ISO format");
}

static void zones_follow_their_history(void **state) {
    assert_prints("{% set z = pytz.timezone('us/eastern') %}[z, z.localize(datetime.datetime(2024, 7, 1))]",
                  "[<DstTzInfo 'US/Eastern' LMT-1 day, 19:04:00 STD>, datetime.datetime(2024, 7, 1, 0, 0, "
                  "tzinfo=<DstTzInfo 'US/Eastern' EDT-1 day, 20:00:00 DST>)]");
    assert_prints("pytz.timezone('America/New_York').localize(datetime.datetime(2024, 11, 3, 1, 30))",
                  "2024-11-03 01:30:00-05:00");
    assert_prints("pytz.timezone('America/New_York').localize(datetime.datetime(2024, 11, 3, 1, 30), true)",
                  "2024-11-03 01:30:00-04:00");
    assert_prints("pytz.timezone('America/New_York').localize(datetime.datetime(2024, 3, 10, 2, 30))",
                  "2024-03-10 02:30:00-05:00");
    assert_prints("datetime.datetime.fromtimestamp(2000000000, pytz.timezone('Australia/Sydney'))",
                  "2033-05-18 13:33:20+10:00");
    assert_prints("datetime.datetime(2024, 1, 1, tzinfo=pytz.FixedOffset(-90)).astimezone(pytz.utc)",
                  "2024-01-01 01:30:00+00:00");
    assert_refused("pytz.timezone('Europe/London').localize(datetime.datetime(2024, 3, 31, 1, 30), none)", "skips");
    assert_refused("pytz.timezone('America/New_Yrok')", "'America/New_York'");
    assert_refused("pytz.timezone('Etc/../Etc/UTC')", "no time zone");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(dates_do_arithmetic),
        TEST(dates_are_read_and_written),
        TEST(zones_follow_their_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
