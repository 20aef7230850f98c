"""import-linter finds circles among siblings. This finds those through an `__init__` too."""

from graphlib import TopologicalSorter

import grimp

from tests.support.shell import ROOT


def test_no_module_imports_itself_through_others():
    packages = [it.parent.name for it in ROOT.glob("*/parlour*/__init__.py")]
    graph = grimp.build_graph(*packages, cache_dir=None)
    imports = {it: graph.find_modules_directly_imported_by(it) for it in graph.modules}
    for module, imported in imports.items():  # grimp takes a C module for its package
        for each in list(imported):
            details = graph.get_import_details(importer=module, imported=each)
            if all("_kernel" in it["line_contents"] for it in details):
                imported.remove(each)
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 300
