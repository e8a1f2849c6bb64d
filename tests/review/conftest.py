import threading

import pytest

from loaderlab.review.server import review_server
from support.canvas_class import MARKUP
from support.term import RIGHT, WRONG

COURSE = '[assignments.hw]\ntasks = ["ex1"]\npoints = 100\nrubric = [{id = "clarity", points = 10}]'
ROSTER = f'id,name\n1,Sim Ann\n2,Sim Bo\n3,"{MARKUP.replace(chr(34), chr(34) * 2)}"\n4,Sim Bo\n'


@pytest.fixture
def graded(term):
    """Ann earns 90. The others earn 72, with one mistake."""
    term.set(COURSE)
    sources = RIGHT, WRONG, f"{WRONG}# </div>{MARKUP}\n", WRONG
    term.files = {f"{n}/tiny.py": source for n, source in enumerate(sources, 1)}
    term.homework("hw", term.files, roster=ROSTER)
    return term


@pytest.fixture
def site(graded):
    with review_server(graded.out, "Sim TA") as (server, address):
        thread = threading.Thread(target=server.serve_forever, args=[0.02])
        thread.start()
        yield address.removesuffix("report.html")
        server.shutdown()
        thread.join()
