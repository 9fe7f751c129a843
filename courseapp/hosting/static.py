from whitenoise.storage import CompressedManifestStaticFilesStorage


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    # Modules import each other by name, so those names need their hashes too.
    support_js_module_import_aggregation = True
