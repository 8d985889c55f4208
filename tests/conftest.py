import nbformat
import pytest


@pytest.fixture
def notebook_of():
    """Make a notebook of cells, each "kind tag ...", a line break, and its source."""

    def make(*cells):
        notebook = nbformat.v4.new_notebook()
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "", "language": "python"}
        for cell in cells:
            head, _, source = cell.partition("\n")
            kind, *tags = head.split()
            new = {"code": nbformat.v4.new_code_cell, "text": nbformat.v4.new_markdown_cell}[kind]
            notebook.cells.append(new(source, metadata={"tags": tags}))
        return notebook

    return make
