from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    """Run axe on the page as it stands, in both themes."""
    for scheme in ("light", "dark"):
        # Reduced motion turns transitions off, so axe never samples a colour mid-fade.
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        # Preloading copies each @import into a <style>, which the page's policy refuses.
        results = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
        assert results.violations_count == 0, f"{page.url} {scheme}\n{results.generate_report()}"
