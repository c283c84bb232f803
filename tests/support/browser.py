"""A real Chromium for the tests of the report pages."""

import json
import os
import select
import shutil
import subprocess
import time
from pathlib import Path

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync
--disable-component-update --remote-debugging-pipe --window-size=1400,900"""


class Browser:
    """Chromium, driven through its DevTools pipe. It notes every request, and every one that a policy blocked."""

    def __init__(self, profile):
        as_root = ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium reads commands on descriptor 3 and answers on 4.
        argv = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, *FLAGS.split(), *as_root]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen([*argv, f"--user-data-dir={profile}", "about:blank"], bufsize=0, **pipes)
        self._unread, self._session, self._sent = b"", {}, 0
        self.requests, self.complaints = [], []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Network", "Log", "Runtime"):
            self.call(f"{domain}.enable")

    def close(self):
        self._process.stdin.close()
        self._process.wait(30)
        self._process.stdout.close()

    def call(self, method, **params):
        self._sent += 1
        command = {"id": self._sent, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(command).encode() + b"\0")
        while (message := self._receive()).get("id") != self._sent:
            event, told = message.get("method"), message.get("params")
            if event == "Network.requestWillBeSent" and not told["request"]["url"].startswith(("data:", "blob:")):
                self.requests.append(told["request"]["url"])
            if event == "Runtime.exceptionThrown" or (event == "Log.entryAdded" and told["entry"]["level"] == "error"):
                self.complaints.append(told)
        assert "error" not in message, message
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], 60)[0], "Chromium does not answer"
            chunk = self._process.stdout.read(2**20)
            assert chunk, "Chromium has ended"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def open(self, file, fragment=""):
        self.call("Page.navigate", url="about:blank")
        self.requests.clear()
        self.complaints.clear()
        self.call("Page.navigate", url=Path(file).absolute().as_uri() + fragment)
        self.until("location.protocol == 'file:' && document.readyState == 'complete'")

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def until(self, expression):
        deadline = time.monotonic() + 60
        while not (found := self.value(expression)):
            assert time.monotonic() < deadline, f"{expression}\n{self.value('document.body.innerText')}"
            time.sleep(0.05)
        return found

    def text_with(self, words):
        return self.until(f"document.body?.innerText.includes({json.dumps(words)}) && document.body.innerText")

    def click(self, words):
        """The innermost visible element with this text of its own."""
        matching = f"each => each.firstChild?.data?.trim() == {json.dumps(words)} && each.checkVisibility()"
        self.until(f"(window.found = [...document.querySelectorAll('body *')].findLast({matching})) && !found.click()")

    def middle_of(self, selector):
        box = self.until(f"document.querySelector({json.dumps(selector)})?.getBoundingClientRect().toJSON()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, start, end):
        """With the real mouse, from one point to another. Two equal points make a click."""
        for kind, (x, y) in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys):
        codes = {"Tab": 9, "Enter": 13, "Escape": 27}
        for key in keys:
            text = {"text": "\r"} if key == "Enter" else {}
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=codes.get(key, 0), **text)

    def assert_it_stayed_on(self, file):
        assert {url.partition("#")[0] for url in self.requests} == {Path(file).absolute().as_uri()}
        assert self.complaints == []
