//! Arithmetic, units and bases, worked out by fend.

use std::sync::atomic::{AtomicU32, Ordering};

use fend_core::{Context, Interrupt};

const FUNCTIONS: [&str; 20] = [
    "sqrt", "cbrt", "sin", "cos", "tan", "asin", "acos", "atan", "ln", "log", "exp", "abs", "round", "floor", "ceil",
    "mod", "of", "pi", "e", "deg",
];
const SPELLINGS: [(&str, &str); 14] = [
    ("×", "*"),
    (" x ", " * "),
    (" times ", " * "),
    ("÷", "/"),
    (" divided by ", " / "),
    ("−", "-"),
    (" minus ", " - "),
    (" plus ", " + "),
    (" percent", "%"),
    (" squared", "^2"),
    ("square root of ", "sqrt "),
    ("√", "sqrt "),
    ("π", "pi"),
    ("**", "^"),
];
const BASES: [&str; 7] = ["binary", "octal", "decimal", "hex", "hexadecimal", "roman", "fraction"];
/// fend's parser recurses for each.
const MOST_BRACKETS: usize = 8;
/// Enough for any answer that fits on a line, and it stops `9^9^9` within milliseconds.
const MOST_STEPS: u32 = 10_000;
const LONGEST_VALUE: usize = 80;
const SIGNIFICANT_DIGITS: i32 = 7;

pub(crate) fn answer(question: &str) -> Option<String> {
    let is_asked = question.ends_with('=');
    let question = question.trim_end_matches(['=', ' ']);
    let text = SPELLINGS.iter().fold(question.to_owned(), |text, (typed, meant)| text.replace(typed, meant));
    if let Some((amount, unit)) = how_many(&text).or_else(|| crate::conversion(&text)) {
        return convert(amount, unit);
    }
    let sum = text.to_lowercase();
    if !is_sum(&sum) || (!is_asked && is_name(&sum)) {
        return None;
    }
    Some(format!("{question} {}", equals(&evaluate(&with_percentages(&sum))?)))
}

/// "how many feet in a mile"
fn how_many(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix("how many ").or_else(|| text.strip_prefix("How many "))?;
    let (unit, amount) = [" are in ", " in ", " is "].into_iter().find_map(|word| rest.split_once(word))?;
    Some((["a ", "an ", "one "].iter().find_map(|one| amount.strip_prefix(one)).unwrap_or(amount), unit))
}

fn is_sum(text: &str) -> bool {
    let words: Vec<_> = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has_operator = text.get(1..).is_some_and(|rest| rest.contains(['+', '-', '*', '/', '^', '!']));
    let has_function = words.iter().any(|word| !["pi", "e", "deg", "of"].contains(word)) || text.contains("% of");
    text.contains(|c: char| c.is_ascii_digit())
        && (has_operator || has_function)
        && words.iter().all(|word| FUNCTIONS.contains(word))
        // As `log2`, `E-3` and `+1 555-0100` are.
        && !text.chars().all(char::is_alphanumeric)
        && !text.starts_with(['e', '+'])
}

/// Numbers joined by bare slashes or dashes are mostly dates, ranges, scores and telephone numbers.
fn is_name(text: &str) -> bool {
    let is_spaced = text.contains(" - ") || text.contains(" / ");
    if is_spaced || !text.chars().all(|c| c.is_ascii_digit() || "/- ()".contains(c)) {
        return false;
    }
    let Some((left, right)) = text.split_once(['/', '-']) else { return true };
    let (Ok(first), Ok(second)) = (left.parse::<u64>(), right.parse::<u64>()) else { return true };
    let is_year = |number| (1900..2100).contains(&number);
    let is_date = first.max(second) <= 31 || (is_year(first) && second < 100) || (is_year(second) && first <= 12);
    let is_range = first < second && (text.contains('-') || is_year(first));
    is_date || is_range || first == second || left.starts_with('0') || right.starts_with('0')
}

/// People mean 92 by `80 + 15%`, where fend adds 0.15.
fn with_percentages(sum: &str) -> String {
    let change = sum.strip_suffix('%').and_then(|rest| Some(rest.split_at(rest.rfind(['+', '-'])?)));
    match change.filter(|(base, change)| !base.contains('%') && change[1..].trim().parse::<f64>().is_ok()) {
        Some((base, change)) => format!("({base}) * (1 {change} / 100)"),
        None => sum.into(),
    }
}

fn convert(amount: &str, unit: &str) -> Option<String> {
    let has_number = amount.trim_start_matches(['-', '.', '(']).starts_with(|c: char| c.is_ascii_digit());
    let target = unit.to_lowercase().replace("roman numerals", "roman");
    if BASES.contains(&&*target) || target.starts_with("base ") {
        let value = evaluate(&format!("{} to {target}", has_number.then(|| with_base(amount))?))?;
        return Some(format!("{amount} {} in {unit}", equals(&value)));
    }
    let (number, from) = amount.split_at(amount.find(|c: char| c.is_alphabetic() || c == '°').unwrap_or(0));
    let number = if has_number { number.trim() } else { "1" };
    let sum = match (temperature(from), temperature(unit)) {
        (Some(from), Some(to)) if has_number => format!("({number}) {from} to {to}"),
        _ if unit.contains(|c: char| c.is_ascii_digit()) && !unit.starts_with(char::is_alphabetic) => return None,
        _ if from == amount && has_number => return None,
        _ if !has_number && (from.len().min(unit.len()) < 2 || from.eq_ignore_ascii_case(unit)) => return None,
        _ => format!("{number} {} to {}", unit_name(from), unit_name(unit)),
    };
    let value = rounded(&evaluate(&sum)?)?;
    Some(format!("{}{amount} {}", if has_number { "" } else { "1 " }, equals(&value)))
}

/// "1010 binary" as fend writes it.
fn with_base(amount: &str) -> String {
    match amount.to_lowercase().split_once(' ') {
        Some((digits, "binary")) => format!("0b{digits}"),
        Some((digits, "octal")) => format!("0o{digits}"),
        Some((digits, "hex")) => format!("0x{digits}"),
        _ => amount.into(),
    }
}

fn temperature(unit: &str) -> Option<&'static str> {
    match unit.to_lowercase().trim_start_matches("degrees").trim_start_matches(['°', ' ']) {
        "c" | "celsius" | "centigrade" => Some("°C"),
        "f" | "fahrenheit" => Some("°F"),
        "k" | "kelvin" => Some("kelvin"),
        _ => None,
    }
}

/// As people type it, where `mb` is no millibit.
fn unit_name(typed: &str) -> String {
    match typed {
        "kb" => "kB".into(),
        "mb" | "gb" | "tb" => typed.to_uppercase(),
        "kmh" | "kph" => "km/h".into(),
        "fl oz" => "floz".into(),
        "in" => "inches".into(),
        _ if typed.ends_with(" in") => format!("{typed}ches"),
        _ => typed.replace("sq ", "square "),
    }
}

/// None unless it is a number with a unit.
fn rounded(value: &str) -> Option<String> {
    let (number, unit) = value.trim_start_matches("approx. ").split_once(' ')?;
    let exact: f64 = number.parse().ok()?;
    let decimals = (SIGNIFICANT_DIGITS - 1).saturating_sub(exact.abs().log10().floor() as i32).clamp(0, 20) as usize;
    if number.split_once('.').is_none_or(|(_, fraction)| fraction.len() <= decimals) {
        return Some(value.into());
    }
    Some(format!("approx. {exact:.decimals$} {unit}"))
}

fn equals(value: &str) -> String {
    value.strip_prefix("approx. ").map_or_else(|| format!("= {value}"), |value| format!("≈ {value}"))
}

struct Steps(AtomicU32);

impl Interrupt for Steps {
    fn should_interrupt(&self) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed) > MOST_STEPS
    }
}

/// fend is a whole language. Without its other signs there are no functions to define, and so no endless recursion.
fn evaluate(sum: &str) -> Option<String> {
    let is_plain = sum.chars().all(|c| c.is_ascii_alphanumeric() || " .,+-*/^%!()°µ²³".contains(c));
    // fend would drop the comma of `1,5`.
    let has_decimal_comma = sum.split(',').skip(1).any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() != 3);
    let has_dice = !sum.contains("0x") && sum.as_bytes().windows(2).any(|pair| matches!(pair, [b'd', b'0'..=b'9']));
    if !is_plain || has_decimal_comma || has_dice || sum.matches('(').count() > MOST_BRACKETS {
        return None;
    }
    let result = fend_core::evaluate_with_interrupt(sum, &mut Context::new(), &Steps(AtomicU32::new(0))).ok()?;
    Some(result.get_main_result().to_owned()).filter(|value| (1..=LONGEST_VALUE).contains(&value.len()))
}
