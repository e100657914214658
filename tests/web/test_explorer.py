"""The pages, in Chromium. Set SCREENSHOTS to a folder to keep a picture of each."""

import os
import re
import shutil
from pathlib import Path

import pytest

from sorites.datasets.folder import DatasetFolder
from sorites.evaluation.running.runs import RunFolder
from tests.web.conftest import MARKUP

pytestmark = [pytest.mark.slow, pytest.mark.needs("fastapi", "uvicorn", "playwright", "chromium")]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def page(browser, request):
    """In every test, no script may fail, no markup may come alive, and nothing may come from elsewhere."""
    server = request.getfixturevalue(
        next((it for it in ("museum", "pizzeria", "examiner") if it in request.fixturenames), "server")
    )
    page, faults, asked = (
        browser.new_page(base_url=server.url, viewport={"width": 1280, "height": 860}),
        [],
        [],
    )
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda each: asked.append(each.url))
    yield page
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{request.node.name}.png"))
    assert faults == []
    assert all(url.startswith((server.url, "data:")) and not url.endswith("/x") for url in asked)
    assert not any(frame.locator("b", has_text="bold").count() for frame in page.frames)
    page.close()


def test_a_query_is_completed_answered_and_proved(page, expect, kitchen):
    page.goto("/")
    box = page.get_by_label("Class expression")
    box.press_sequentially("Fruit and hasTas")
    expect(page.get_by_role("option").first).to_contain_text("hasTaste")
    box.press("Tab")
    box.press_sequentially("value sour")
    box.press("Enter")
    expect(box).to_have_value("Fruit and hasTaste value sour")
    expect(page.locator(".instances .entity")).to_have_text(kitchen.query(box.input_value()).labels)
    page.locator(".instances summary", has_text="lemon").get_by_text("proof").click()
    expect(page.locator(".instances .proof")).to_contain_text("lemon hasTaste sour")
    page.get_by_label("Individual").fill("red wine")
    page.get_by_role("button", name="Explain").click()
    expect(page.locator(".why h3")).to_have_text("red wine is not an answer")
    expect(page.locator(".why .proof")).to_contain_text("a part fails")
    expect(page.locator(".notice")).to_have_count(0)


@pytest.mark.parametrize("view", ["query?text=Treasure", "ontology"])
def test_what_bears_on_every_answer_is_shown(page, expect, museum, view):
    page.goto(f"/#{view}")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("inconsistent.*Brass DisjointWith Woodwind"))
    expect(page.get_by_role("alert")).to_contain_text("sax Type Brass")
    expect(page.locator(".caveats").get_by_role("status")).to_contain_text("used only in part")


def test_why_not_reaches_the_fact_that_fails_a_definition(page, expect, museum):
    page.goto("/#query?text=Treasure")
    page.get_by_label("Individual").fill("harpe")
    page.get_by_label("Individual").press("Enter")
    expect(page.locator(".why").get_by_text("harp isPlayable false")).to_be_visible()


def test_other_labels_are_completed_and_shown(page, expect, museum):
    page.goto("/")
    box = page.get_by_label("Class expression")
    for typed, completed in [
        ("{'viola d\\'amore', harf", "{'viola d\\'amore', harp "),
        ("{'viola d\\'a", "{viola "),
        ('isPlayable value "it\'s" or Trea', 'isPlayable value "it\'s" or Treasure '),
    ]:
        box.fill(typed)
        page.get_by_role("option").first.click()
        expect(box).to_have_value(completed)
    page.goto("/#ontology")
    page.get_by_label("Find a name").fill("harf")
    page.get_by_role("option").filter(has_text="Harfe").click()
    expect(page.locator(".labels")).to_have_text("Also called harpe (fr), Harfe (de)")
    page.get_by_label("Find a name").fill("harf")
    expect(page.get_by_role("option")).to_be_visible()


def test_a_word_is_completed_from_its_middle(page, expect):
    page.goto("/")
    box = page.get_by_label("Class expression")
    box.fill("(Vegtable) and hasColor value ora")
    expect(page.get_by_role("option")).to_have_text([re.compile("orangeColor.*color")])
    box.press("Tab")
    box.evaluate("box => box.setSelectionRange(4, 4)")
    box.press("e")
    expect(page.get_by_role("option").first).to_contain_text("Vegetable")
    box.press("Tab")
    expect(box).to_have_value("(Vegetable) and hasColor value orangeColor ")


def test_back_and_reloading_keep_the_query_the_why_not_and_the_scroll(page, expect):
    page.goto("/")
    box = page.get_by_label("Class expression")
    for text in ("Fruit", "Food"):
        box.fill(text)
        box.press("Enter")
    page.get_by_label("Individual").fill("knife")
    page.get_by_label("Individual").press("Enter")
    (last := page.locator(".instances .entity").last).scroll_into_view_if_needed()
    page.wait_for_function("() => Object.values(sessionStorage).includes(String(scrollY)) && scrollY")
    scroll = page.evaluate("scrollY")
    last.click()
    expect(page.locator("h1")).to_have_text("yogurt")
    for back in (page.go_back, page.reload):
        back()
        expect(page.locator(".why h3")).to_have_text("knife is not an answer")
        page.wait_for_function("wanted => scrollY === wanted", arg=scroll)
    page.go_back()
    page.go_back()
    expect(box).to_have_value("Fruit")


@pytest.mark.needs("shared")
def test_a_class_is_answered_with_classes_and_found_in_the_inferred_tree(page, expect, pizzeria):
    page.goto("/#query?text=VegetarianPizza")
    margherita = page.locator(".subclasses summary", has_text="Margherita")
    margherita.get_by_text("proof").click()
    expect(page.locator(".subclasses .proof")).to_contain_text("Margherita SubClassOf VegetarianPizza")
    expect(page.locator(".superclasses .entity").first).to_have_text("Pizza")
    page.get_by_label("open world").check()
    expect(page.locator(".proof")).to_have_count(0)
    expect(margherita).to_be_visible()
    assert not re.search(r"`\w+=|--complete", page.inner_text("main"))
    page.get_by_role("link", name="Ontology").click()
    page.get_by_label("Find a name").fill("veneziana")
    page.get_by_label("Find a name").press("Enter")
    expect(page.locator(".tree [aria-current]").first).to_be_in_viewport()
    scroll = page.locator(".tree").evaluate("tree => tree.scrollTop")
    page.locator(".tree").get_by_role("link", name="Soho").first.click()
    expect(page.locator("h1")).to_contain_text("Soho")
    assert page.locator(".tree").evaluate("tree => tree.scrollTop") == scroll > 0
    page.locator("article").get_by_role("link", name="VegetarianPizzaEquivalent1").click()
    expect(page.locator(".tree summary:has([aria-current]) .inferred").first).to_be_in_viewport()
    page.get_by_label("Find a name").fill("IceCream")
    page.get_by_label("Find a name").press("Enter")
    expect(page.locator(".tree .unsatisfiable[aria-current]")).to_be_visible()
    expect(page.locator("article .notice .proof")).to_contain_text("DisjointWith")


def test_an_error_is_shown_in_place(page, expect):
    page.goto("/#query?text=Fruit+and+hasColour+value+red")
    expect(page.locator("mark")).to_have_text("hasColour")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean hasColor?")
    page.get_by_label("Class expression").press("End")
    page.get_by_label("Class expression").press_sequentially(" and not cit")
    expect(page.get_by_role("option").first).to_contain_text("itrus")


def test_the_ontology_is_browsed_and_labels_stay_text(page, expect):
    page.goto("/#ontology")
    page.get_by_label("Find a name").fill("fruit")
    page.get_by_role("option").first.click()
    expect(page.locator("h1")).to_have_text("fruit")
    page.locator("article").get_by_role("link", name=MARKUP).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    page.go_back()
    page.locator("article").get_by_role("link", name="lemon", exact=True).click()
    page.locator("article summary", has_text=re.compile("is afoodproof")).get_by_text("proof").click()
    expect(page.locator(".proof")).to_contain_text("Domain Food")
    expect(page.locator("aside .inside .entity").first).to_be_visible()


def test_a_dataset_is_filtered_and_paged(page, expect, home):
    questions = list(DatasetFolder(home / "served/my questions").questions())
    page.goto("/#datasets")
    page.get_by_role("link", name="Next").first.click()
    expect(page.locator(".card").first).to_contain_text(questions[12].question)
    page.get_by_label("operator").select_option("not")
    expect(page.locator(".pager").first).to_contain_text(
        f"{sum('not' in it.operators for it in questions)} questions"
    )
    page.get_by_label("level").select_option("2")
    wanted = [it.question for it in questions if "not" in it.operators and it.level == 2]
    expect(page.locator(".card > p:not(.answer)")).to_have_text(wanted[:12])
    page.wait_for_load_state("networkidle")


def test_a_question_is_shown_with_its_twin_and_proofs(page, expect, home):
    questions = list(DatasetFolder(home / "served/my questions").questions())
    place = next(at for at, it in enumerate(questions) if it.kind == "which" and it.matches and at % 2)
    page.goto("/#datasets")
    page.locator(".card").nth(place).click()
    expect(page.locator(".answer")).to_have_text(
        [", ".join(questions[at].answer) for at in (place, place - 1)]
    )
    expect(page.locator(".premises li")).to_have_text(list(questions[place].premises))
    first = page.locator(".pair section").first
    expect(first.locator(".box.match")).to_have_count(len(questions[place].matches))
    expect(first.locator("img")).to_have_js_property("naturalWidth", 256)
    expect(first.locator(".proof").first).to_contain_text("asserted")


def test_a_dropped_picture_is_asked_about(page, expect, home):
    page.goto("/#picture")
    dropped = page.evaluate_handle(
        """bytes => {
            const data = new DataTransfer();
            data.items.add(new File([new Uint8Array(bytes)], "table.png"));
            return data;
        }""",
        list((home / "table.png").read_bytes()),
    )
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator(".box")).to_have_count(4)
    question = page.get_by_label("Question")
    question.fill("Who blorped?")
    question.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("blorped")
    question.fill("Which vegetables here are not green?")
    question.press("Enter")
    expect(page.locator(".answer")).to_have_text("carrot")
    expect(page.locator(".legend li:has(.match)")).to_have_text("1carrot 0.90")
    box, picture = (page.locator(it).bounding_box() for it in (".box.match", ".scene img"))
    assert (box["x"] - picture["x"]) / picture["width"] == pytest.approx(20 / 500, abs=0.005)


def test_runs_are_opened_and_compared_and_replies_stay_text(page, expect):
    page.goto("/#runs")
    expect(page.get_by_label("served/runs/astray")).to_be_disabled()
    page.get_by_label("served/runs/markup").check()
    report = page.frame_locator("iframe").locator("body")
    expect(report).to_contain_text("unreadable")
    page.get_by_label("served/runs/majority").check()
    expect(report).to_contain_text("Holm")
    report.locator(".scores").get_by_role("link", name="not", exact=True).first.click()
    expect(page.get_by_label("operator")).to_have_value("not")
    page.get_by_label("outcome").select_option("not right")
    page.locator(".reply").first.click()
    expect(page.locator(".said").last).to_have_text(MARKUP)
    expect(page.locator(".prompt").last).to_contain_text(page.inner_text("h1"))


def test_a_person_answers_and_goes_on_after_a_reload(page, expect, examiner, home):
    page.goto("/#answer")
    page.get_by_label("your name").fill("Ana")
    page.get_by_label("split").select_option("all")
    page.get_by_label("questions", exact=True).fill("6")
    page.get_by_role("button", name="Begin").click()
    for number in range(1, 7):
        expect(page.locator(".pager")).to_contain_text(f"Question {number} of 6")
        page.reload()
        expect(page.locator(".pager")).to_contain_text(f"Question {number} of 6")
        if page.locator(".choices").count():
            page.locator(".choices button").first.click()
        else:
            page.get_by_label("Your answer").fill(
                "2" if "Give a number" in page.inner_text("main") else "apple, pot"
            )
            page.get_by_role("button", name="Answer").click()
    page.get_by_role("link", name="See the report").click()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("6 questions")
    assert len(RunFolder(home / "people/my questions/Ana").replies()) == 6


def test_answering_is_off_by_default(page, expect):
    page.goto("/#answer")
    expect(page.locator("h1")).to_have_text("Answering is off")


def test_a_phone_needs_no_sideways_scrolling(page, expect):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    run = "run=served/runs/majority"
    for view in (
        "query",
        "ontology",
        "picture",
        "datasets",
        "datasets?question=q0-1a",
        "answer",
        f"runs?{run}",
        f"runs?{run}&show=replies",
    ):
        page.goto(f"/#{view}")
        expect(page.locator("main > div:not([aria-busy]) > *").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, view
