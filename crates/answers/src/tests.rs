fn answer(query: &str) -> Option<String> {
    super::answer(query, &"2027-07-01T12:00[Europe/Berlin]".parse().unwrap())
}

/// Each line is a query, `→`, and the end of its answer.
fn check(table: &str) {
    let cases = table.lines().filter_map(|line| line.trim().split_once(" → "));
    let answered = cases.map(|(query, end)| (query, answer(query), end));
    let wrong: Vec<_> = answered.filter(|(_, got, end)| !got.as_ref().is_some_and(|got| got.ends_with(end))).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn sums_and_percentages() {
    check(
        "7*86 → 7*86 = 602
        What is 3 x (4 + 5)? → = 27
        144/12 → = 12
        1000-250 → = 750
        3/4= → = 0.75
        10 / 3 → ≈ 3.3333333333
        2^64 → = 18446744073709551616
        1,200 * 3 → = 3600
        0.1+0.2 → = 0.3
        square root of 81 → = 9
        20 percent of 45 → = 9
        60 + 15% → = 69
        17 mod 5 → = 2",
    );
}

#[test]
fn units_and_bases() {
    check(
        "3 miles in km → 3 miles = 4.828032 km
        10km to miles → ≈ 6.213712 miles
        212 f to c → = 100 °C
        -40 degrees celsius in fahrenheit → = -40 °F
        0 C to F → = 32 °F
        12 in in cm → = 30.48 cm
        5 ft 10 in to cm → = 177.8 cm
        70 kg to lbs → ≈ 154.3236 lbs
        1500 mb to gb → = 1.5 GB
        100 kmh to mph → ≈ 62.13712 mph
        2 cups to ml → ≈ 473.1765 ml
        100 sq ft to m2 → = 9.290304 m^2
        how many feet in a mile → 1 mile = 5280 feet
        inch to cm → 1 inch = 2.54 cm
        0x1d4 in decimal → = 468 in decimal
        10 to binary → = 1010 in binary
        1010 binary to decimal → = 10 in decimal
        1999 in roman numerals → = MCMXCIX in roman numerals",
    );
}

#[test]
fn dates_and_time_zones() {
    check(
        "days until christmas → 177 days from Thursday, 1 July 2027 to Saturday, 25 December 2027
        how many days since March 3rd, 2026 → 485 days from Tuesday, 3 March 2026 to Thursday, 1 July 2027
        days until 1 march → to Wednesday, 1 March 2028
        days between 2027-01-01 and 2027-01-02 → 1 day from Friday, 1 January 2027 to Saturday, 2 January 2027
        90 days from today → = Wednesday, 29 September 2027
        3 weeks ago → = Thursday, 10 June 2027
        2027-01-31 + 1 month → = Sunday, 28 February 2027
        what day was 20 july 1969 → Sunday, 20 July 1969
        time in Tokyo → 19:00 JST on Thursday, 1 July (Asia/Tokyo)
        new york time → 06:00 EDT on Thursday, 1 July (America/New York)
        3pm EST to CET → 15:00 EDT = 21:00 CEST on Thursday, 1 July (Europe/Berlin)
        23:30 in india → 03:00 IST on Friday, 2 July (Asia/Kolkata)
        unix time 1700000000 → 22:13:20 UTC on Tuesday, 14 November 2023",
    );
}

#[test]
fn names_and_ordinary_queries_get_no_answer() {
    let queries = "F-16|U-2|E-3|24/7|7/7|50/50|7-11|3-1|2024-25|1939-1945|2024/2025|2027-01-05|1/2/2027|555-0100|\
        (555) 555-0100|+1 555-0100|e|2001|3.14|4x4|1920x1080|18+|100%|c++ 20|log2|9 to 5|2 in 1|1 in 10|a to z|day to day|\
        back to back|year to date|7 days to die|80 days in paris|1999 in film|10 to midnight|100 usd to eur|2 of 3|\
        string to int|text to binary|28 days later|days until dawn|christmas time|screen time|time in a bottle|\
        5 in london|1,5 + 1|192.168.1.0/24|4d6 to hex|1/0|大阪 天気|é|=||what is love|3 men in a boat|1 2 3|go to bed";
    let answered: Vec<_> = queries.split('|').filter_map(|query| Some((query, answer(query)?))).collect();
    assert_eq!(answered, []);
}

#[test]
fn endless_work_is_refused() {
    let nested = format!("{}1+1{}", "(".repeat(55), ")".repeat(55));
    let huge = ["9^9^9^9", "99999999!", "1e999999999 m to km", "1 (x: x x)(x: x x) to m", "9999999999 days ago"];
    for query in huge.into_iter().chain([&*nested, "999999999999 in roman", "2^0.123456789123"]) {
        assert_eq!(answer(query), None, "{query}");
    }
    assert!(answer(&format!("1{}1", "-".repeat(110))).is_none());
}
