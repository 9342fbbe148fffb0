use super::*;

fn time(text: &str) -> Time {
    Time::parse(&format!("{text}:00Z")).unwrap()
}

/// The first three times after `start`, as month, day and time in UTC.
fn firings(schedule: &str, start: &str) -> String {
    let schedule = Schedule::parse(schedule).unwrap();
    let times: Vec<_> = schedule.after(time(start)).take(3).map(|time| time.format("%m-%d %H:%M")).collect();
    times.join(", ")
}

#[test]
fn fields_take_lists_ranges_steps_and_names() {
    for (schedule, expected) in [
        ("* * * * *", "01-01 00:01, 01-01 00:02, 01-01 00:03"),
        ("50/7 3,,4 ? * *", "01-01 03:50, 01-01 03:57, 01-01 04:50"),
        ("0 9 * FEB-mar Mon", "02-02 09:00, 02-09 09:00, 02-16 09:00"),
        ("@weekly", "01-04 00:00, 01-11 00:00, 01-18 00:00"),
        ("@every 1h30m", "01-01 01:30, 01-01 03:00, 01-01 04:30"),
        ("0 0 30 2 *", ""),
        (", * * * *", ""),
    ] {
        assert_eq!(firings(schedule, "2026-01-01T00:00"), expected, "{schedule}");
    }
}

#[test]
fn a_day_and_a_weekday_are_alternatives_unless_one_is_a_star() {
    assert_eq!(firings("0 0 6 * fri", "2026-01-01T00:00"), "01-02 00:00, 01-06 00:00, 01-09 00:00");
    assert_eq!(firings("0 0 */1 * fri", "2026-01-01T00:00"), "01-02 00:00, 01-09 00:00, 01-16 00:00");
    assert_eq!(firings("0 0 */10 * fri", "2026-01-01T00:00"), "01-02 00:00, 01-09 00:00, 01-11 00:00");
}

#[test]
fn fields_are_read_on_the_zones_clocks() {
    assert_eq!(firings("CRON_TZ=Asia/Seoul 0 2 * * *", "2026-01-01T00:00"), "01-01 17:00, 01-02 17:00, 01-03 17:00");
    let skipped = firings("TZ=Europe/Berlin 30 2 * * *", "2026-03-27T12:00");
    assert_eq!(skipped, "03-28 01:30, 03-30 00:30, 03-31 00:30");
    let repeated = firings("TZ=Europe/Berlin 30 2 * * *", "2026-10-24T12:00");
    assert_eq!(repeated, "10-25 00:30, 10-25 01:30, 10-26 01:30");
    let seoul = Zone::load("Asia/Seoul").unwrap();
    assert_eq!(Schedule::parse("TZ=UTC 0 2 * * *").unwrap().in_zone(seoul).next(Time(0)), Some(Time(7200)));
}

#[test]
fn the_latest_time_is_the_last_that_counting_up_would_find() {
    for schedule in ["*/7 3-5 * * *", "@every 50m", "0 0 1 6 *"].map(|text| Schedule::parse(text).unwrap()) {
        for until in [0, 10_800, 11_219, 11_220, 500_000].map(Time) {
            let counted = schedule.after(Time(0)).take_while(|time| *time <= until).last();
            assert_eq!(schedule.latest(Time(0), until), counted);
        }
    }
}

#[test]
fn mistakes_have_the_librarys_messages() {
    for (schedule, message) in [
        ("", "empty spec string"),
        ("0 0 9 * * *", "expected exactly 5 fields, found 6: [0 0 9 * * *]"),
        ("0 0 * * 7", "end of range (7) above maximum (6): 7"),
        ("0 0 0 * *", "beginning of range (0) below minimum (1): 0"),
        ("0 22-2 * * *", "beginning of range (22) beyond end of range (2): 22-2"),
        ("*/0 * * * *", "step of range should be a positive number: */0"),
        ("0 0 L * *", "failed to parse int from L: strconv.Atoi: parsing \"L\": invalid syntax"),
        ("1-2-3 * * * *", "too many hyphens: 1-2-3"),
        ("@nightly", "unrecognized descriptor: @nightly"),
        ("@every 1d", "failed to parse duration @every 1d: time: unknown unit \"d\" in duration \"1d\""),
        ("TZ=asia/seoul * * * * *", "provided bad location asia/seoul: unknown time zone asia/seoul"),
        ("TZ=KST * * * * *", "provided bad location KST: unknown time zone KST"),
    ] {
        assert_eq!(Schedule::parse(schedule), Err(message.to_owned()));
    }
    assert_eq!(Schedule::parse_fields("@daily"), Err("parser does not accept descriptors: @daily".to_owned()));
}
