//! Checks on what is newly entered. What the file already holds still opens, and can be taken out.

use super::Settings;
use crate::{Error, Result};

const MODIFIERS: &str =
    "alt option ctrl control cmd command super shift cmdorctrl cmdorcontrol commandorctrl commandorcontrol";
const NAMED_KEYS: &str = "space enter tab backspace delete insert home end pageup pagedown up down left right escape esc \
    pause printscreen ` \\ [ ] , = - . ' ; /";

pub(super) fn check(before: &Settings, after: &Settings) -> Result<()> {
    for (old, new) in
        [(&before.browser.sites, &after.browser.sites), (&before.browser.full_text, &after.browser.full_text)]
    {
        new.iter().filter(|site| !old.contains(site)).try_for_each(|site| site.single().map(drop))?;
    }
    let shortcut = after.desktop.shortcut.trim();
    if after.desktop.shortcut != before.desktop.shortcut && !shortcut.is_empty() && !is_shortcut(shortcut) {
        return Err(Error::invalid(
            "this is not a shortcut. Give Ctrl, Alt or Super and then one key, with + between them, as in Ctrl+Alt+Space",
        ));
    }
    Ok(())
}

/// Any key but F1 to F24 needs more than Shift, or it could no longer be typed in any program.
fn is_shortcut(typed: &str) -> bool {
    let typed = typed.to_ascii_lowercase();
    let keys: Vec<_> = typed.split('+').map(str::trim).collect();
    let [modifiers @ .., key] = &keys[..] else { return false };
    let is_among = |list: &str, name: &str| list.split_ascii_whitespace().any(|listed| listed == name);
    let is_function_key = (1..=24).any(|number| *key == format!("f{number}"));
    let is_key = is_among(NAMED_KEYS, key) || matches!(key.as_bytes(), [sign] if sign.is_ascii_alphanumeric());
    modifiers.iter().all(|modifier| is_among(MODIFIERS, modifier))
        && (is_function_key || (is_key && modifiers.iter().any(|&modifier| modifier != "shift")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_is_modifiers_and_one_key() {
        assert!(["Ctrl+Alt+Space", "super + p", "F9", "Ctrl+Shift+/"].into_iter().all(is_shortcut));
        assert!(!["banana split", "Ctrl+", "Ctrl+Alt", "p", "Shift+P", "Ctrl+A+B", "F25"].into_iter().any(is_shortcut));
    }
}
