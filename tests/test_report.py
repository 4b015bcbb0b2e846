import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from support import skip_outside_ci, write_pairs

MARKUP = "<img/src=//127.0.0.1:9/x><script>document.title='run'</script>"


def test_the_report_in_a_browser(cli, config):
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        skip_outside_ci("Chromium is not installed")
    write_pairs("odd.tsv", [(f"{MARKUP} a", "b c", 5), ("d e", "d f", 1), ("g h", "i j", 0)])
    assert cli("report", config(test=["test.tsv", "odd.tsv"]), "example", "-o", "report.html").code == 0
    address, requests, faults = Path("report.html").resolve().as_uri(), [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 375, "height": 700}
        )
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(address)
        assert page.locator(".miss:visible").count() == 13
        page.select_option("#set", "odd.tsv")
        assert (page.locator(".miss:visible").count(), page.locator("figure:visible").count()) == (3, 1)
        assert MARKUP in page.locator(".miss:visible").first.inner_text()
        assert page.title().startswith("stsbench report")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert faults == []
    assert [url for url in requests if not url.startswith("data:")] == [address]
