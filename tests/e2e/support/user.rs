//! One person: a scratch data folder, commands on it, and the app running on it.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use reqwest::blocking::{Client, RequestBuilder};
use serde_json::Value;
use tempfile::TempDir;

pub struct User {
    /// Holds the data folder and the test's own files.
    pub scratch: TempDir,
    pub folder: PathBuf,
}

impl User {
    /// The settings must name their engines, so that no test asks a public one.
    pub fn new(config: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let user = Self { folder: scratch.path().join("data"), scratch };
        std::fs::create_dir(&user.folder).unwrap();
        user.configure(config);
        user
    }

    pub fn configure(&self, config: &str) {
        assert!(config.contains("engines"));
        std::fs::write(self.folder.join("config.toml"), config).unwrap();
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.scratch.path().join(name);
        std::fs::write(&path, content).unwrap();
        path.to_str().unwrap().into()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_privet"));
        command.arg("--data-dir").arg(&self.folder).args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn output(&self, arguments: &[&str], input: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    }

    /// Must succeed. Gives standard output.
    #[track_caller]
    pub fn feed(&self, arguments: &[&str], input: &str) -> String {
        let output = self.output(arguments, input);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        self.feed(arguments, "")
    }

    /// Must succeed. Gives standard error.
    #[track_caller]
    pub fn messages(&self, arguments: &[&str], input: &str) -> String {
        let output = self.output(arguments, input);
        assert!(output.status.success(), "{arguments:?}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Must fail. Gives standard error.
    #[track_caller]
    pub fn fail(&self, arguments: &[&str]) -> String {
        let output = self.output(arguments, "");
        assert!(!output.status.success(), "{arguments:?} succeeded");
        String::from_utf8(output.stderr).unwrap()
    }

    #[track_caller]
    pub fn json_lines(&self, arguments: &[&str]) -> Vec<Value> {
        self.run(arguments).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn import(&self, visits: &[Value]) {
        self.run(&[
            "import",
            &self.file("visits.jsonl", visits.iter().map(|visit| format!("{visit}\n")).collect::<String>()),
        ]);
    }

    /// By the command line.
    #[track_caller]
    pub fn call(&self, name: &str, input: Value) -> Value {
        self.json_lines(&["call", name, &input.to_string()]).remove(0)
    }

    /// The names of the files in the data folder that hold the word, in any letter case.
    pub fn files_with(&self, word: &str) -> Vec<String> {
        let files =
            walkdir::WalkDir::new(&self.folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let holds =
            |bytes: Vec<u8>| bytes.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word.as_bytes()));
        files
            .filter(|file| std::fs::read(file.path()).is_ok_and(holds))
            .map(|file| file.file_name().to_string_lossy().into())
            .collect()
    }

    pub fn serve(&self) -> App {
        self.start(self.command(&["serve", "--port", "0"]))
    }

    /// Returns once the port answers.
    pub fn start(&self, mut command: Command) -> App {
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let mut said = Vec::new();
        let url = lines
            .by_ref()
            .inspect(|line| said.push(line.clone()))
            .find_map(|line| Some(line.strip_prefix("Privet is at ")?.to_owned()));
        let url = url.unwrap_or_else(|| panic!("Privet did not start: {said:?}")).trim_end_matches('/').into();
        let log = Some(std::thread::spawn(move || lines.collect::<Vec<_>>().join("\n")));
        App { child, url, token: std::fs::read_to_string(self.folder.join("token")).unwrap(), log, client: http() }
    }
}

pub fn http() -> Client {
    #[allow(deprecated, reason = "the provider that Privet uses")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
    builder.timeout(std::time::Duration::from_secs(180)).build().unwrap()
}

/// Killed when dropped.
pub struct App {
    pub child: Child,
    /// `http://127.0.0.1:PORT`
    pub url: String,
    pub token: String,
    client: Client,
    log: Option<std::thread::JoinHandle<String>>,
}

impl App {
    /// Without a token.
    pub fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(format!("{}{path}", self.url))
    }

    /// Without a token.
    pub fn post(&self, name: &str, input: Value) -> RequestBuilder {
        self.client.post(format!("{}/api/{name}", self.url)).json(&input)
    }

    /// Gives the status too.
    pub fn try_call(&self, name: &str, input: Value) -> (u16, Value) {
        let response = self.post(name, input).bearer_auth(&self.token).send().unwrap();
        (response.status().as_u16(), response.json().unwrap())
    }

    #[track_caller]
    pub fn call(&self, name: &str, input: Value) -> Value {
        let (status, output) = self.try_call(name, input);
        assert_eq!(status, 200, "{name}: {output}");
        output
    }

    /// In SearXNG's shape.
    #[track_caller]
    pub fn search(&self, query: &str) -> Value {
        self.search_with(&[("q", query)])
    }

    /// Accepts the hint, if there is one.
    #[track_caller]
    pub fn search_hinted(&self, query: &str) -> Value {
        self.search_with(&[("q", query), ("hint", "1")])
    }

    #[track_caller]
    fn search_with(&self, parameters: &[(&str, &str)]) -> Value {
        let response = self.get("/search?format=json").query(parameters).bearer_auth(&self.token).send().unwrap();
        response.error_for_status().unwrap().json().unwrap()
    }

    /// As the window does it. Gives the finished view.
    #[track_caller]
    pub fn search_view(&self, request: Value) -> Value {
        let id = self.call("search", request)["id"].clone();
        self.call("search_update", serde_json::json!({ "id": id, "revision": u32::MAX, "show_private": false }))
    }

    /// By SIGTERM. Gives all that it wrote to standard error.
    pub fn stop(mut self) -> String {
        assert!(Command::new("kill").arg(self.child.id().to_string()).status().unwrap().success());
        assert!(self.child.wait().unwrap().success());
        self.log.take().unwrap().join().unwrap()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
