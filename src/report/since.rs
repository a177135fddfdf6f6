//! The value of `--since`: a span back from now, a date or a time.

use chrono::{DateTime, Local, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};

pub const HELP: &str = "Only from then on: 7d, 12h, today, 2026-03-01 or \"2026-03-01 14:30\"";
const UNITS: [(&[&str], i64); 5] = [
    (&["s", "sec", "second"], 1),
    (&["m", "min", "minute"], 60),
    (&["h", "hr", "hour"], 3_600),
    (&["d", "day"], 86_400),
    (&["w", "week"], 604_800),
];

pub fn parse(text: &str) -> Result<DateTime<Utc>, &'static str> {
    let (text, now) = (text.trim().to_ascii_lowercase(), Local::now());
    span(&text)
        .map(|span| now.to_utc().checked_sub_signed(span).unwrap_or(DateTime::UNIX_EPOCH))
        .or_else(|| zoned(&text))
        .or_else(|| in_local_zone(wall_clock(&text, now.date_naive())?))
        .map(|time| time.max(DateTime::UNIX_EPOCH))
        .ok_or("give a span (30m, 12h, 7d, 2w), today, yesterday, a date (2026-03-01) or a time (2026-03-01T14:30)")
}

fn span(text: &str) -> Option<TimeDelta> {
    let text = text.trim_end_matches("ago");
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let unit = unit.trim();
    let singular = unit.strip_suffix('s').filter(|rest| rest.len() > 1).unwrap_or(unit);
    let (_, seconds) = UNITS.iter().find(|(names, _)| names.contains(&singular))?;
    let count = number.trim().parse::<f64>().ok().filter(|count| *count >= 0.0)?;
    Some(TimeDelta::try_seconds((count * *seconds as f64) as i64).unwrap_or(TimeDelta::MAX))
}

fn zoned(text: &str) -> Option<DateTime<Utc>> {
    let to_the_minute = || DateTime::parse_from_str(&text.replacen('t', " ", 1), "%F %R%#z").ok();
    text.parse().ok().or_else(to_the_minute).map(|time| time.to_utc())
}

/// Only dates that start with the year: 01/02/2026 could be in either month.
fn wall_clock(text: &str, today: NaiveDate) -> Option<NaiveDateTime> {
    if let Ok(time) = text.parse() {
        return Some(today.and_time(time));
    }
    let text = text.replace('/', "-");
    let (date, time) = match text.as_str() {
        "today" => (today, ""),
        "yesterday" => (today.pred_opt()?, ""),
        _ if text.find('-') == Some(4) => NaiveDate::parse_and_remainder(&text, "%F").ok()?,
        _ => return None,
    };
    let time = time.trim_start_matches(['t', ' ']);
    Some(date.and_time(if time.is_empty() { NaiveTime::MIN } else { time.parse().ok()? }))
}

/// A time that the clocks skip stands for the hour after it.
fn in_local_zone(time: NaiveDateTime) -> Option<DateTime<Utc>> {
    let later = time.checked_add_signed(TimeDelta::hours(1))?;
    [time, later].iter().find_map(|time| time.and_local_timezone(Local).earliest()).map(|time| time.to_utc())
}

/// ` since 2026-03-01 14:30`, or nothing.
pub fn phrase(since: Option<DateTime<Utc>>) -> String {
    since.map_or(String::new(), |time| format!(" since {}", time.with_timezone(&Local).format("%F %R")))
}
