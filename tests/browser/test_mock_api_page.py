from tests.browser.accessibility import assert_accessible


def test_the_front_page_is_accessible_and_fits_a_phone(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto("/mock/")

    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
