"""The workbench and the HTML page, in real Chromium."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import relmodel
from relmodel.cli.main import run

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

FRIENDS = (Path(__file__).parents[2] / "specs" / "friends.rm").read_text("utf-8")
NASTY = "</script><b>x"
LIGHT = """
enum Colour { Red, Green, Amber }
one sig Light { var shows: one Colour }
pred toGreen { Light.shows = Red and Light.shows' = Green }
pred toAmber { Light.shows != Amber and Light.shows' = Amber }
pred toRed { Light.shows = Amber and Light.shows' = Red }
fact { Light.shows = Red and always (toGreen or toAmber or toRed) }
check NeverGreen { always Light.shows != Green } for 5 steps
run Any {} for 5 steps
"""
BOOKS = f"""
sig Name {{ note: lone String }}
sig Addr {{}}
sig Book {{ addr: Name -> lone Addr }}
run Two {{ #addr = 1 and Name.note = "{NASTY}" }} for exactly 2 Book, exactly 1 Name, exactly 1 Addr
"""
# Pigeons in holes, with a relation that keeps them from being interchangeable. No solver finishes this.
ENDLESS = """
open util/ordering[Pigeon]
open util/ordering[Hole]
sig Hole {}
sig Pigeon { holes: set Hole }
run Endless {
  all p: Pigeon | some h: Hole | h in p.holes
  all disj p, q: Pigeon, h: Hole | h not in p.holes or h not in q.holes
} for 26 Pigeon, 25 Hole
run Quick {} for 1
"""


@pytest.fixture
def show(page, server):
    def save(text, verdict):
        server.model.write_text(text, "utf-8")
        expect(page.locator("#verdict")).to_contain_text(verdict)

    page.goto(server.url)
    return save


def evaluate(page, text, answer):
    page.keyboard.press("e")
    page.keyboard.type(text + "\n")
    expect(page.locator("#answers > div").last).to_contain_text(answer)
    page.keyboard.press("Escape")


def test_verdicts_instances_and_the_evaluator_by_keyboard(page, show):
    show(FRIENDS, "check Symmetric: FALSE, here is a counterexample (SAT)")
    expect(page.locator("#commands li")).to_contain_text(["FALSE: a counterexample", "has an instance"])
    expect(page.locator("#instance .rm-reasons")).to_contain_text("b in a.friends does not")
    expect(page.locator("#instance svg")).to_contain_text("Person$1")
    evaluate(page, "#Person", "→ 2")
    evaluate(page, "a in b.friends", "→ true")
    evaluate(page, "a.frends", "did you mean friends")

    first = page.inner_text("#instance")
    page.keyboard.press("n")
    expect(page.locator("#number")).to_have_text("counterexample 2")
    evaluate(page, "#Person", "→ 3")
    page.keyboard.press("p")
    expect(page.locator("#number")).to_have_text("counterexample 1")
    assert page.inner_text("#instance") == first

    page.keyboard.press("g")
    expect(page.locator("#instance svg")).to_be_hidden()
    page.keyboard.press("t")
    expect(page.locator("#instance .rm-tables")).to_be_hidden()
    expect(page.locator("#instance svg")).to_be_visible()
    page.keyboard.press("j")
    expect(page.locator("#verdict")).to_contain_text("run Meet: here is an instance")


def test_scopes(page, show):
    show("sig A {}\nrun Pair { #A = 2 } for 3", "up to 3 A")
    page.keyboard.press("n")
    expect(page.locator("#number")).to_have_text("instance 1 of 1")
    expect(page.locator("#next")).to_be_disabled()
    page.get_by_label("overall").fill("1")
    expect(page.locator("#verdict")).to_contain_text("no instance up to 1 A (UNSAT)")
    expect(page.locator("#verdict")).to_contain_text("The scope is to blame")
    page.fill("#scope", "2 Unknown")
    page.keyboard.press("Enter")
    expect(page.locator("#verdict .rm-error")).to_contain_text("Unknown")
    page.click("#written")
    expect(page.locator("#verdict")).to_contain_text("up to 3 A")
    page.get_by_label("overall").fill("4")
    expect(page.locator("#verdict")).to_contain_text("up to 4 A")
    show("sig A, B {}\nrun Pair { #A = 2 } for 3", "up to 4 A, 4 B")
    show("sig A, B {}\nrun Pair { #A = 2 } for 5", "up to 5 A, 5 B")


def test_saving_shows_errors_warnings_and_hollow_checks(page, show, server):
    show("sig A {}\nrun Saved {}", "run Saved")
    server.model.write_text("sig A {}\nopen", "utf-8")
    expect(page.locator("#errors")).to_contain_text("model.rm:2:")
    server.model.write_text("open helper\nrun Opened { some B }", "utf-8")
    expect(page.locator("#errors mark")).to_contain_text("helper")
    helper = server.model.with_name("helper.rm")
    helper.write_text("sig B {}", "utf-8")
    expect(page.locator("#verdict")).to_contain_text("run Opened: here is an instance")
    expect(page.locator("#errors")).to_be_empty()
    helper.write_text("sig B {}\nfact Empty { no B }", "utf-8")
    expect(page.locator("#verdict")).to_contain_text("fact Empty")

    show("sig A {}\nsig B {}\nfact Never { some A and no A }\ncheck Idle { no A & B }", "HOLLOW")
    expect(page.locator("#verdict")).to_contain_text("fact Never")
    expect(page.locator("#warnings .rm-warning").first).to_contain_text("model.rm:4:")
    expect(page.locator("#warned")).to_contain_text("warning")


def test_stepping_round_a_loop_and_forking(page, show):
    show(LIGHT, "check NeverGreen: FALSE")
    frame = page.locator(".rm-current")
    expect(page.locator(".rm-loop button")).to_have_text(["0", "1toGreen", "2toAmber"])
    page.keyboard.press("ArrowRight")
    expect(frame.locator("h4")).to_contain_text("state 1, by toGreen the claim fails here")
    expect(frame.locator("svg")).to_contain_text("shows: Green (was Red)")
    evaluate(page, "Light.shows", "in state 1 → {Green}")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(frame.locator("h4")).to_contain_text("state 0")

    page.keyboard.press("j")
    expect(page.locator("#verdict")).to_contain_text("run Any")
    page.keyboard.press("f")
    expect(page.locator("#number")).to_have_text("instance 2")
    expect(frame.locator("h4")).to_contain_text("state 1, by toGreen")
    page.keyboard.press("c")
    expect(page.locator("#status")).to_have_text("There is no other configuration.")


def test_hiding_projection_and_strings(page, show):
    show(BOOKS, "run Two")
    graph = page.locator(".rm-current svg")
    expect(graph).to_contain_text(f'note: "{NASTY}"')
    evaluate(page, f'"{NASTY}"', f'{{"{NASTY}"}}')
    assert page.locator("#instance b").count() == 0
    page.get_by_label("note", exact=True).uncheck()
    expect(graph).not_to_contain_text("note")
    page.select_option("#project", "Book")
    atoms = page.get_by_role("group", name="Projected atoms").get_by_role("button", name="Book")
    expect(atoms).to_have_text(["Book$0", "Book$1"])
    first = "addr" in graph.text_content()
    page.keyboard.press("]")
    expect(page.locator(".rm-current h4")).to_have_text("Book$1")
    assert ("addr" in graph.text_content()) != first


def test_fields_inside_the_spotlight_the_diagram_and_saving(page, show):
    chain = "abstract sig P { link: lone P } one sig A, B, C, D, E extends P {}\n"
    show(chain + "run Chain { link = A->B + B->C + C->D + D->E }", "run Chain")
    page.locator(".node", has_text="A").hover()
    expect(page.locator(".node:not(.rm-aside)")).to_have_text(["A", "B"])
    page.get_by_label("link inside").check()
    expect(page.locator("#instance .edge")).to_have_count(0)
    with page.expect_download() as download:
        page.keyboard.press("w")
    assert download.value.suggested_filename == "Chain.svg"
    assert "link: B" in "".join(ElementTree.parse(download.value.path()).getroot().itertext())
    page.keyboard.press("m")
    expect(page.locator("#diagram svg")).to_contain_text("link: lone P")
    show(chain + "sig Added {} run Later {}", "run Later")
    expect(page.locator("#diagram svg")).to_contain_text("Added")


def test_a_crowd_is_shown_as_tables(page, show):
    show("sig Crowd { size: one Int }\nrun Many {} for exactly 200 Crowd", "run Many")
    expect(page.locator("#instance tbody tr")).to_have_count(200)
    expect(page.locator("#instance svg")).to_have_count(0)


def test_a_long_solve_leaves_it_alive_and_can_be_cancelled(page, show, server):
    show("sig A {}\nrun Endless {}", "run Endless")
    server.model.write_text(ENDLESS, "utf-8")
    expect(page.locator("#status")).to_have_text(re.compile(r"Solving… \d+ s"))
    page.reload()
    page.click("#cancel")
    expect(page.locator("#verdict")).to_contain_text("undecided (UNKNOWN)")
    page.keyboard.press("r")
    expect(page.locator("#status")).to_contain_text("Solving")
    page.keyboard.press("j")
    expect(page.locator("#verdict")).to_contain_text("run Quick: here is an instance")
    show(FRIENDS, "Meet")


def test_dark_and_large(page, show):
    def style(selector, name):
        return page.locator(selector).evaluate(f"element => getComputedStyle(element).{name}")

    assert style("body", "backgroundColor") == "rgb(255, 255, 255)"
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 30)")
    page.keyboard.press("d")
    assert style("body", "backgroundColor") == "rgb(255, 255, 255)"
    page.keyboard.press("l")
    assert style("#scroll", "fontSize") == "22.5px"


def test_the_html_page_works_offline(page, tmp_path):
    (tmp_path / "light.rm").write_text(
        LIGHT + f'one sig Sign {{ text: String }} {{ text = "{NASTY}" }}', "utf-8"
    )
    assert run(["check", str(tmp_path / "light.rm"), "-c", "0", "-o", str(tmp_path / "light.html")]) == 1
    page.goto((tmp_path / "light.html").as_uri())
    page.get_by_role("button", name="Step on").click()
    expect(page.locator(".rm-frame:visible svg")).to_contain_text("shows: Green (was Red)")
    expect(page.locator(".rm-frame:visible .rm-tables")).to_contain_text(NASTY)
    page.get_by_role("button", name="All states").click()
    expect(page.locator(".rm-frame:visible")).to_have_count(3)
    assert page.locator("b").count() == 0


def test_results_stay_legible_in_a_dark_notebook(browser):
    theme = "<style>.output :not(pre) > code { background: #000; color: #000 }</style>"
    shown = relmodel.loads(FRIENDS).solve()._repr_html_()
    with browser.new_page() as page:
        page.set_content(f'{theme}<body data-jp-theme-light="false"><div class="output">{shown}</div>')
        expect(page.locator("code").first).to_have_css("background-color", "rgb(35, 40, 50)")
        expect(page.locator("code").first).to_have_css("color", "rgb(232, 234, 238)")
