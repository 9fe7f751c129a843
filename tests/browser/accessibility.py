from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    """Run axe on the page as it stands, in both themes."""
    for scheme in ("light", "dark"):
        # Reduced motion turns transitions off, so axe never samples a colour mid-fade.
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        results = Axe().run(page)
        assert results.violations_count == 0, f"{page.url} {scheme}\n{results.generate_report()}"
