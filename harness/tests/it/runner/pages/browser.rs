//! Headless Chromium, driven through its DevTools protocol on a pipe.

use super::super::wait_until;
use base64::Engine;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

/// The protocol's pipes are the descriptors 3 and 4. The sandbox cannot start as root, or in most
/// containers. The pages are local files, and no name resolves, so nothing leaves the machine.
const START: &str = "exec chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
    --remote-debugging-pipe --user-data-dir=\"$0\" 3<&0 4>&1 </dev/null >/dev/null 2>&1";

pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
    /// The tab, once there is one.
    session: Option<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub fn start() -> Browser {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", START]).arg(profile.path());
        command
            .env_remove("LD_LIBRARY_PATH")
            .env("TMPDIR", profile.path());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Browser {
            child,
            replies,
            last_id: 0,
            session: None,
            _profile: profile,
        };
        let permissions =
            json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] });
        browser.call("Browser.grantPermissions", permissions);
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call(
            "Emulation.setFocusEmulationEnabled",
            json!({ "enabled": true }),
        );
        browser.look_like(1280, 800, "light");
        browser
    }

    #[track_caller]
    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.try_call(method, parameters)
            .unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    fn try_call(&mut self, method: &str, parameters: Value) -> Result<Value, Value> {
        self.last_id += 1;
        let mut request = json!({ "id": self.last_id, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let advice = "Chromium does not answer: scripts/test installs it";
        write!(self.child.stdin.as_ref().unwrap(), "{request}\0").expect(advice);
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            bytes.pop().expect(advice);
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(message["method"] != "Runtime.exceptionThrown", "{message}");
            if message["id"] == self.last_id {
                return message.get_mut("result").map(Value::take).ok_or(message);
            }
        }
    }

    /// The size of the window, and `light` or `dark`.
    pub fn look_like(&mut self, width: u32, height: u32, scheme: &str) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
        let media = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.call("Emulation.setEmulatedMedia", media);
    }

    pub fn open(&mut self, page: &Path) {
        let url = json!({ "url": format!("file://{}", page.display()) });
        self.leave(|browser| _ = browser.call("Page.navigate", url));
    }

    pub fn reload(&mut self) {
        self.leave(|browser| _ = browser.call("Page.reload", json!({})));
    }

    /// Does what leads to another page, and waits until that has loaded.
    pub fn leave(&mut self, action: impl FnOnce(&mut Browser)) {
        self.eval("window.isOld = true");
        action(self);
        self.wait_for("!window.isOld && document.readyState == 'complete'");
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        // While a page is being replaced, there is nothing to ask.
        wait_until(|| {
            let reply = self.try_call("Runtime.evaluate", json!({ "expression": condition }));
            reply.is_ok_and(|reply| reply["result"]["value"] == true)
        });
    }

    #[track_caller]
    pub fn eval(&mut self, script: &str) -> Value {
        let request = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    #[track_caller]
    pub fn holds(&mut self, condition: &str) {
        assert_eq!(self.eval(condition), true, "{condition}");
    }

    /// The text of each element that matches and is displayed, with single spaces.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script = format!(
            r"[...document.querySelectorAll({selector:?})]
                .filter(it => it.checkVisibility() && it.innerText)
                .map(it => it.innerText.replace(/\s+/g, ' ').trim())"
        );
        serde_json::from_value(self.eval(&script)).unwrap()
    }

    #[track_caller]
    pub fn shows(&mut self, selector: &str, text: &str) {
        let texts = self.texts(selector);
        assert!(
            texts.iter().any(|it| it.contains(text)),
            "no `{text}` in {texts:#?}"
        );
    }

    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            " " => (32, " "),
            "ArrowRight" => (39, ""),
            "ArrowDown" => (40, ""),
            _ => panic!("{key} has no code here"),
        };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event =
                json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Presses Tab until the focus is on an element that matches and has this text.
    #[track_caller]
    pub fn tab_to(&mut self, selector: &str, text: &str) {
        let is_there = format!(
            "document.activeElement.matches({selector:?}) && document.activeElement.textContent.includes({text:?})"
        );
        for _ in 0..100 {
            self.press("Tab");
            if self.eval(&is_there) == true {
                return;
            }
        }
        panic!("the Tab key does not reach {selector} with `{text}`");
    }

    /// Types in place of what the search box holds.
    pub fn search(&mut self, text: &str) {
        self.eval("document.getElementById('search').focus(); document.activeElement.select()");
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Saves a picture of the window in `target/tmp/pages`, for a person to look at.
    pub fn photograph(&mut self, name: &str) {
        let reply = self.call("Page.captureScreenshot", json!({}));
        let png = base64::engine::general_purpose::STANDARD.decode(reply["data"].as_str().unwrap());
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pages");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(name).with_extension("png"), png.unwrap()).unwrap();
    }

    /// Checks the page on a phone in dark mode, and photographs it there and on a desktop.
    pub fn check_on_a_phone(&mut self, name: &str) {
        self.photograph(name);
        self.look_like(390, 844, "dark");
        self.holds("document.documentElement.scrollWidth <= 390");
        self.holds("getComputedStyle(document.body).color == 'rgb(255, 255, 255)'");
        if self.eval("!!document.querySelector('.frame')") == true {
            self.holds(LABELS_STAY_IN_VIEW);
        }
        self.photograph(&format!("{name}-phone"));
        self.look_like(1280, 800, "light");
    }
}

/// Scrolls the table to its far corner, where a row's and a column's label must still be on top.
const LABELS_STAY_IN_VIEW: &str = "(() => {
    const frame = document.querySelector('.frame');
    frame.scrollIntoView();
    frame.scrollTo(1e6, 1e6);
    const box = frame.getBoundingClientRect();
    const head = frame.querySelector('thead').getBoundingClientRect();
    const row = [...frame.querySelectorAll('tbody th')].findLast(it => it.checkVisibility());
    const label = row.getBoundingClientRect();
    return frame.scrollLeft > 0 && Math.abs(head.top - box.top) < 1
        && document.elementFromPoint(box.left + 5, label.top + 5) == row;
})()";

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium ends when its pipe closes, which `wait` does first.
        let _ = self.child.wait();
    }
}
