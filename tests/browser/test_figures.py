import json
import re

from playwright.sync_api import expect

from courseapp.web.figures.billing import bill

LESSON = "/lessons/round-trip/"


def diagram(page):
    page.goto(LESSON)
    return page.locator("figure .seq").first


def step_of(seq):
    return seq.locator(".seq-steps > li:visible .eyebrow")


def test_buttons_keys_and_the_scrubber_all_step(page):
    seq = diagram(page)
    expect(step_of(seq)).to_have_text("Step 1 of 8")
    seq.get_by_label("Next step").click()
    page.keyboard.press("ArrowRight")
    expect(step_of(seq)).to_have_text("Step 3 of 8")
    expect(seq.locator(".seq-steps > li:visible .code")).to_contain_text("tool_calls")
    seq.get_by_role("slider").fill("7")
    expect(seq.locator(".tile:visible")).to_have_count(3)
    expect(seq.locator(".tile .chip.paired")).to_have_count(2)
    seq.get_by_label("Restart").click()
    expect(seq.locator(".tile:visible")).to_have_count(1)
    seq.locator(".seq-row").nth(4).locator("p").first.click()
    expect(step_of(seq)).to_have_text("Step 5 of 8")


def test_play_runs_to_the_end_and_pause_holds_it(page):
    page.clock.install()
    seq = diagram(page)
    seq.get_by_role("button", name="Play").click()
    page.clock.run_for(12_000)
    seq.get_by_role("button", name="Pause").click()
    paused_at = step_of(seq).text_content()
    assert paused_at not in ("Step 1 of 8", "Step 8 of 8")
    page.clock.run_for(60_000)
    expect(step_of(seq)).to_have_text(paused_at)
    seq.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    expect(step_of(seq)).to_have_text("Step 8 of 8")
    expect(seq.get_by_role("button", name="Play")).to_be_visible()


def test_a_message_travels_unless_motion_is_reduced(new_page):
    def animations(**options):
        seq = diagram(new_page(**options))
        seq.get_by_label("Next step").click()
        return seq.evaluate(
            """seq => {
                seq.querySelector("[data-seq=next]").click();
                return seq.querySelector(".seq-packet")?.getAnimations().length ?? 0;
            }"""
        )

    assert animations() == 1
    assert animations(reduced_motion="reduce") == 0


def test_without_javascript_and_in_print_every_step_is_listed(new_page):
    printed = new_page()
    printed.emulate_media(media="print")
    for page in (printed, new_page(java_script_enabled=False)):
        seq = diagram(page)
        expect(seq.locator(".seq-steps > li:visible")).to_have_count(8)
        expect(seq.locator(".seq-row:visible")).to_have_count(8)
        expect(seq.locator(".seq-controls")).to_be_hidden()


def test_no_label_is_cut_off_on_a_phone(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    for lesson in (LESSON, "/lessons/your-runtime/"):
        page.goto(lesson)
        clipped = page.locator(".seq-row p").evaluate_all(
            "all => all.filter(p => p.scrollWidth > p.clientWidth).map(p => p.textContent)"
        )
        assert clipped == []


def test_pointing_at_an_id_lights_every_place_it_occurs(page):
    page.goto(LESSON)
    chip = page.locator(".swap .tabs-panel:visible .chip").nth(1)
    chip.hover()
    twins = page.locator(f'.chip[data-call="{chip.get_attribute("data-call")}"]')
    assert twins.count() > 1
    expect(page.locator(".chip.lit")).to_have_count(twins.count())


def test_copying_a_payload_gives_its_json_folded_lines_included(new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    seq = diagram(page)
    seq.get_by_role("slider").fill("7")
    seq.get_by_role("button", name="Copy").click()
    expect(seq.get_by_role("button", name="Copied")).to_be_visible()
    body = json.loads(page.evaluate("navigator.clipboard.readText()"))
    assert body["tools"][0]["function"]["name"] == "get_stock"
    assert body["messages"][-1]["tool_call_id"] == body["messages"][-2]["tool_calls"][0]["id"]


def test_swapping_ids_needs_no_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto(LESSON)
    page.get_by_label("Two ids swapped").check()
    expect(page.locator(".swap .tabs-panel:visible")).to_contain_text("the answer is wrong")


def test_the_sliders_agree_with_the_servers_sum(page):
    page.goto("/lessons/the-loop-in-production/")
    for name, value in {"prefix": 5000, "growth": 1200, "steps": 25}.items():
        page.locator(f".cost [name={name}]").fill(str(value))
    plain, cached = bill(5000, 1200, 25)
    expect(page.locator("[data-shows=plain]")).to_have_text(f"{plain:,}")
    expect(page.locator("[data-shows=cached]")).to_have_text(f"{cached:,.0f}")
    expect(page.locator(".cost rect")).to_have_count(50)


def test_the_chosen_theme_is_remembered(page):
    page.goto("/glossary/")
    page.get_by_label(re.compile("light and dark")).click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
