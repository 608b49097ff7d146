"""The shape of the package, beyond the layers that import-linter holds."""

import graphlib
import subprocess
import sys

import grimp


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("mlexplorer", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert set(graphlib.TopologicalSorter(imports).static_order()) == graph.modules


def test_importing_the_window_installs_no_hook():
    code = (
        "import sys; before = sys.meta_path[:]; import mlexplorer.gui.runtime.overrides; print(sys.meta_path == before)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "True\n"
