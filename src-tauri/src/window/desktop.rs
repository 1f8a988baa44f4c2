//! The tray icon, start at login and the global shortcut, kept in step with the settings.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::Result;
use privet_core::Privet;
use privet_profile::blocking;
use privet_profile::settings::DesktopSettings;
use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Manager};
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_global_shortcut::{GlobalShortcutExt, ShortcutState};

use super::raise;

/// Returns whether there is a tray icon.
pub(super) fn integrate(app: &AppHandle, privet: &Arc<Privet>) -> Result<bool> {
    let folder = as_argument(&privet.folder().to_string_lossy());
    app.plugin(
        tauri_plugin_autostart::Builder::new()
            .app_name("Privet")
            .args(["--data-dir", &folder, "--hidden", "--alert"])
            .build(),
    )?;
    // Raising again on release would take the user off a search that they have begun.
    let shortcuts = tauri_plugin_global_shortcut::Builder::new().with_handler(|app, _, event| {
        if event.state == ShortcutState::Pressed {
            raise(app);
        }
    });
    let has_shortcuts = app.plugin(shortcuts.build()).is_ok();

    // The setting may have been switched off while no window ran. An entry that is wanted is written afresh.
    let is_left_over = !privet.settings().desktop.start_at_login && has_login_entry(app, &folder);
    let mut applied = DesktopSettings { start_at_login: is_left_over, ..Default::default() };
    let (handle, privet) = (app.clone(), privet.clone());
    tauri::async_runtime::spawn(async move {
        let mut changes = privet.person.config.changes();
        loop {
            let wanted = privet.settings().desktop.clone();
            if wanted.start_at_login != applied.start_at_login {
                let outcome = blocking(|| set_start_at_login(&handle, wanted.start_at_login));
                privet.person.upkeep.report_trouble("start at login", outcome.err());
            }
            if wanted.shortcut != applied.shortcut && !is_wayland() {
                let outcome = blocking(|| set_shortcut(&handle, wanted.shortcut.trim(), has_shortcuts));
                privet.person.upkeep.report_trouble("shortcut", outcome.err());
            }
            applied = wanted;
            if changes.changed().await.is_err() {
                break;
            }
        }
    });
    // On Linux the tray's library is loaded only now, and its absence is a panic.
    Ok(catch_unwind(AssertUnwindSafe(|| tray(app))).is_ok_and(|tray| tray.is_ok()))
}

/// The shortcut is grabbed through X11, which on Wayland succeeds and then never hears a key.
pub(super) fn is_wayland() -> bool {
    std::env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty())
}

/// Except on macOS, the entry for login is one line of words. A desktop entry has its escapes undone twice.
fn as_argument(path: &str) -> String {
    if cfg!(target_os = "macos") {
        return path.into();
    }
    if cfg!(windows) {
        return format!("\"{path}\"");
    }
    let in_quotes = path.replace('\\', r"\\").replace('"', "\\\"").replace('`', r"\`").replace('$', r"\$");
    format!("\"{}\"", in_quotes.replace('\\', r"\\").replace('%', "%%"))
}

/// An account has one entry, which may be another data folder's.
fn has_login_entry(app: &AppHandle, folder: &str) -> bool {
    let entry = app.path().home_dir().map(|home| home.join(".config/autostart/Privet.desktop"));
    entry.is_ok_and(|entry| std::fs::read_to_string(entry).is_ok_and(|text| text.contains(folder)))
}

fn set_start_at_login(app: &AppHandle, wanted: bool) -> Result<(), String> {
    let entry = app.autolaunch();
    (if wanted { entry.enable() } else { entry.disable() }).map_err(|_| {
        "Privet could not change the list of programs that start at login. Change it in your desktop’s own settings."
            .into()
    })
}

fn set_shortcut(app: &AppHandle, keys: &str, has_shortcuts: bool) -> Result<(), String> {
    let is_cleared = has_shortcuts && app.global_shortcut().unregister_all().is_ok();
    if keys.is_empty() || (is_cleared && app.global_shortcut().register(keys).is_ok()) {
        return Ok(());
    }
    Err(format!(
        "The shortcut {keys} does not work, since another program has it or this desktop does not allow it. Choose \
         another under Settings › General."
    ))
}

fn tray(app: &AppHandle) -> Result<()> {
    let menu = MenuBuilder::new(app).text("open", "Open Privet").separator().text("quit", "Quit").build()?;
    let icon = app.default_window_icon().cloned().ok_or_else(|| anyhow::anyhow!("no icon"))?;
    let tray = TrayIconBuilder::new().icon(icon).tooltip("Privet").menu(&menu);
    tray.on_menu_event(|app, event| if event.id() == "quit" { app.exit(0) } else { raise(app) }).build(app)?;
    Ok(())
}
