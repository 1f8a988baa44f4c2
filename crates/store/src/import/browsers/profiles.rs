//! Finds the profiles of installed browsers, without opening their history.

use std::fs;
use std::path::{Path, PathBuf};

use ini::Ini;
use serde_json::Value;

/// Name, then its folder on Linux, macOS and Windows, its Flatpak id, and its folder under `~/snap`.
#[rustfmt::skip]
const CHROMIUM_FAMILY: &[[&str; 6]] = &[
    ["Chrome", "google-chrome", "Google/Chrome", "Google/Chrome/User Data", "com.google.Chrome", ""],
    ["Chrome Beta", "google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta/User Data", "", ""],
    ["Chromium", "chromium", "Chromium", "Chromium/User Data", "org.chromium.Chromium", "chromium/common/chromium"],
    ["Brave", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser/User Data",
        "com.brave.Browser", "brave/current/.config/BraveSoftware/Brave-Browser"],
    ["Edge", "microsoft-edge", "Microsoft Edge", "Microsoft/Edge/User Data", "com.microsoft.Edge", ""],
    ["Vivaldi", "vivaldi", "Vivaldi", "Vivaldi/User Data", "com.vivaldi.Vivaldi", "vivaldi/current/.config/vivaldi"],
    ["Opera", "opera", "com.operasoftware.Opera", "Opera Software/Opera Stable", "com.opera.Opera", "opera/current/.config/opera"],
];

/// Name, then its folder under the home folder, and under the settings folder.
const FIREFOX_FAMILY: &[[&str; 3]] = &[
    ["Firefox", ".mozilla/firefox", "mozilla/firefox"],
    ["Firefox", "", "Firefox"],
    ["Firefox", "", "Mozilla/Firefox"],
    ["Firefox (Snap)", "snap/firefox/common/.mozilla/firefox", ""],
    ["Firefox (Flatpak)", ".var/app/org.mozilla.firefox/.mozilla/firefox", ""],
    ["Firefox (Flatpak)", ".var/app/org.mozilla.firefox/config/mozilla/firefox", ""],
    ["LibreWolf", ".librewolf", "librewolf"],
    ["LibreWolf", "", "librewolf/librewolf"],
    ["LibreWolf (Flatpak)", ".var/app/io.gitlab.librewolf-community/.librewolf", ""],
    ["LibreWolf (Flatpak)", ".var/app/io.gitlab.librewolf-community/config/librewolf/librewolf", ""],
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BrowserProfile {
    pub browser: String,
    /// As the browser shows it.
    pub name: String,
    /// The history database, to give to [`crate::import::read`].
    pub history: PathBuf,
}

/// The folders under which programs keep their settings.
#[derive(Debug, Clone)]
pub struct Homes {
    pub home: PathBuf,
    /// `~/.config`, `~/Library/Application Support` or `%APPDATA%`.
    pub settings: PathBuf,
    /// Differs from `settings` on Windows only.
    pub local_settings: PathBuf,
}

impl Homes {
    pub fn of_user() -> Option<Self> {
        Some(Self { home: dirs::home_dir()?, settings: dirs::config_dir()?, local_settings: dirs::config_local_dir()? })
    }
}

pub fn find_profiles(homes: &Homes) -> Vec<BrowserProfile> {
    let under = |base: &Path, folder: &str| (!folder.is_empty()).then(|| base.join(folder));
    let mut found: Vec<BrowserProfile> = Vec::new();
    let mut add = |browser: &str, profiles: Vec<(String, PathBuf)>| {
        for (name, history) in profiles {
            // One folder can have several names: by links, or where case does not matter.
            if let Ok(history) = history.canonicalize()
                && found.iter().all(|profile| profile.history != history)
            {
                found.push(BrowserProfile { browser: browser.into(), name, history });
            }
        }
    };
    for [browser, in_home, in_settings] in FIREFOX_FAMILY {
        for root in [under(&homes.home, in_home), under(&homes.settings, in_settings)].into_iter().flatten() {
            add(browser, firefox_profiles(&root));
        }
    }
    // A package's name ends in a hash of its publisher's.
    for (name, package) in folders_in(&homes.local_settings.join("Packages")) {
        if name.starts_with("Mozilla.") {
            add("Firefox (Microsoft Store)", firefox_profiles(&package.join("LocalCache/Roaming/Mozilla/Firefox")));
        }
    }
    for [browser, linux, mac, windows, flatpak, snap] in CHROMIUM_FAMILY {
        for folder in [linux, mac, windows] {
            add(browser, chromium_profiles(&homes.settings.join(folder)));
            add(browser, chromium_profiles(&homes.local_settings.join(folder)));
        }
        if let Some(app) = under(&homes.home.join(".var/app"), flatpak) {
            add(&format!("{browser} (Flatpak)"), chromium_profiles(&app.join("config").join(linux)));
        }
        if let Some(root) = under(&homes.home.join("snap"), snap) {
            add(&format!("{browser} (Snap)"), chromium_profiles(&root));
        }
    }
    add("Safari", vec![("Default".into(), homes.home.join("Library/Safari/History.db"))]);
    found
}

fn folders_in(root: &Path) -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.map(|entry| (entry.file_name().to_string_lossy().into(), entry.path())).collect();
    folders.sort();
    folders
}

fn chromium_profiles(root: &Path) -> Vec<(String, PathBuf)> {
    let state: Value = fs::read(root.join("Local State"))
        .ok()
        .and_then(|state| serde_json::from_slice(&state).ok())
        .unwrap_or_default();
    let people =
        folders_in(root).into_iter().filter(|(folder, _)| !matches!(&**folder, "System Profile" | "Guest Profile"));
    // Older versions of Opera have one profile, in the root itself.
    let profiles = people.chain([("Default".into(), root.into())]).map(|(folder, path)| {
        (state["profile"]["info_cache"][&folder]["name"].as_str().unwrap_or(&folder).into(), path.join("History"))
    });
    profiles.collect()
}

fn firefox_profiles(root: &Path) -> Vec<(String, PathBuf)> {
    let list = Ini::load_from_file_noescape(root.join("profiles.ini")).unwrap_or_default();
    let listed =
        list.iter().filter_map(|(_, profile)| Some((profile.get("Name")?.to_owned(), root.join(profile.get("Path")?))));
    // Profiles made in Firefox's newer manager are not on the list. A folder's name is a random part and the name.
    let unlisted = [folders_in(root), folders_in(&root.join("Profiles"))].concat().into_iter();
    let unlisted =
        unlisted.map(|(folder, path)| (folder.split_once('.').map_or(&*folder, |(_, name)| name).into(), path));
    listed.chain(unlisted).map(|(name, path)| (name, path.join("places.sqlite"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn profiles_are_found_once_under_their_own_names() {
        let home = tempfile::tempdir().unwrap();
        for (file, content) in [
            (
                ".mozilla/firefox/profiles.ini",
                "[Profile0]\nName=Home\nPath=ab12.default\n[Profile1]\nName=Unused\nPath=x\n",
            ),
            (".mozilla/firefox/ab12.default/places.sqlite", ""),
            (".config/mozilla/firefox/cd34.Profile 1/places.sqlite", ""),
            ("snap/firefox/common/.mozilla/firefox/ef56.default/places.sqlite", ""),
            (".config/librewolf/librewolf/gh78.default/places.sqlite", ""),
            (".var/app/io.gitlab.librewolf-community/.librewolf/ij90.default/places.sqlite", ""),
            ("Local/Packages/Mozilla.Firefox_x1/LocalCache/Roaming/Mozilla/Firefox/Profiles/k.main/places.sqlite", ""),
            (".config/google-chrome/Local State", r#"{"profile": {"info_cache": {"Profile 2": {"name": "Work"}}}}"#),
            (".config/google-chrome/Profile 2/History", ""),
            (".config/google-chrome/System Profile/History", ""),
            (".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser/Default/History", ""),
            ("Local/Microsoft/Edge/User Data/Default/History", ""),
            ("Library/Safari/History.db", ""),
        ] {
            let path = home.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        let home = home.path();
        let homes = Homes { home: home.into(), settings: home.join(".config"), local_settings: home.join("Local") };
        let names: Vec<_> =
            find_profiles(&homes).iter().map(|found| format!("{}: {}", found.browser, found.name)).collect();
        let expected = [
            "Firefox: Home",
            "Firefox: Profile 1",
            "Firefox (Snap): default",
            "LibreWolf: default",
            "LibreWolf (Flatpak): default",
            "Firefox (Microsoft Store): main",
            "Chrome: Work",
            "Brave (Flatpak): Default",
            "Edge: Default",
            "Safari: Default",
        ];
        assert_eq!(names, expected);
    }
}
