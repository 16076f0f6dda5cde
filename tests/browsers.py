"""Debian's Chromium and Firefox, driven by Selenium, with nothing to do but show a file."""

import shutil
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
CHROMIUM_FLAGS = [
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--disable-quic", "--no-pings"),
    "--no-proxy-server",
    *("--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"),
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "fission.autostart": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}
# The first script of the page under test, so that no error goes unseen.
WATCHER = """<script>
const trouble = (window.trouble = []);
addEventListener("error", (event) => trouble.push(event.error?.stack + event.message), true);
addEventListener("unhandledrejection", (event) => trouble.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => trouble.push(event.blockedURI));
</script>"""


@contextmanager
def started(name, downloads):
    """A browser. Its programs are given by path, so Selenium fetches none."""
    browser, driver = map(shutil.which, PROGRAMS[name])
    options = webdriver.ChromeOptions() if name == "chromium" else webdriver.FirefoxOptions()
    options.binary_location = browser
    if name == "chromium":
        for flag in CHROMIUM_FLAGS:
            options.add_argument(flag)
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        made = webdriver.Chrome(options, webdriver.ChromeService(driver))
    else:
        options.add_argument("-headless")
        options.enable_bidi = True
        for key, value in (FIREFOX_PREFERENCES | {"browser.download.dir": str(downloads)}).items():
            options.set_preference(key, value)
        made = webdriver.Firefox(options, webdriver.FirefoxService(driver))
    with made:
        yield Tab(made, downloads)


class Tab:
    """What a reader can do with the page, and what they then see. Elements are given by CSS selectors."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.run = driver, downloads, driver.execute_script
        self.size = None

    def resize(self, width, height):
        """Set the viewport, which may be narrower than a window can be."""
        if self.size == (width, height):
            return
        self.size = (width, height)
        if self.driver.name == "firefox":
            context = self.driver.current_window_handle
            self.driver.browsing_context.set_viewport(context=context, viewport={"width": width, "height": height})
        else:
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def load(self, address):
        self.driver.get("about:blank")
        self.driver.get(address)
        self.wait(lambda: self.run("return 'ready' in document.body.dataset || window.trouble?.length"))
        self.settle()

    def wait(self, condition):
        return WebDriverWait(self.driver, 30, 0.02).until(lambda _: condition())

    def settle(self):
        """Let the page draw."""
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def find(self, selector, text=""):
        """The first element that matches and holds the text."""
        script = """const [selector, text] = arguments;
        return [...document.querySelectorAll(selector)].find(one => one.textContent.includes(text))"""
        found = self.run(script, selector, text)
        assert found, f"no {selector} with {text!r}"
        return found

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(one => one.innerText || one.textContent)"
        return [" ".join(text.split()) for text in self.run(script, selector)]

    def text(self, selector):
        return " ".join(self.texts(selector))

    def box(self, selector):
        return self.run("return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def click(self, selector, text=""):
        element = self.find(selector, text)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()
        self.settle()

    def press(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)
        self.settle()

    def type(self, selector, *keys):
        self.run(
            "arguments[0].focus(); arguments[0].select?.()", self.driver.find_element(By.CSS_SELECTOR, selector)
        )
        self.press(*keys)

    def search(self, text, *keys):
        self.type("#search", text, *keys)

    def chart(self, selector, expression):
        """The value of a JavaScript expression in ``chart``, the picture that is in this element."""
        self.settle()
        find = (
            "const at = document.querySelector(arguments[0]), chart = at.chart ?? at.querySelector('.frame').chart;"
        )
        return self.run(f"{find} chart.draw(); return {expression}", selector)

    def point_at(self, selector, x, y, click=False):
        """Move the mouse to a place on a picture."""
        self.run("arguments[0].scrollIntoView({block: 'center'})", self.find(f"{selector} canvas"))
        box, actions = self.box(f"{selector} canvas"), webdriver.ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(round(box["x"] + x), round(box["y"] + y))
        (actions.click() if click else actions).perform()
        self.settle()

    def download(self, listing):
        path = self.downloads / f"{listing}.csv"
        path.unlink(missing_ok=True)
        self.click(f"[data-listing={listing}] .download")
        return self.wait(lambda: path.exists() and len(list(self.downloads.iterdir())) == 1 and _taken(path))


def _taken(path):
    if content := path.read_text("utf-8-sig"):
        path.unlink()
    return content
