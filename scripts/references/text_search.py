"""Records TF-IDF scores and link distances in tests/reference/text_search.json. It needs scikit-learn and NetworkX.

It parses and tokenizes the sample pages without livefig.
"""

import itertools
import json
import re
import runpy
from pathlib import Path

import networkx as nx
import sklearn
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

ROOT = Path(__file__).parents[2]
OUTPUT_PATH = ROOT / "tests" / "reference" / "text_search.json"
QUERY = "the ice ocean volcanoes methane unicorn"


def record_scores(texts: list[str], use_idf: bool, sublinear_tf: bool, is_normalized: bool) -> dict[str, object]:
    norm = "l2" if is_normalized else None
    vectorizer = TfidfVectorizer(token_pattern=r"\w+", use_idf=use_idf, sublinear_tf=sublinear_tf, norm=norm)
    scores = vectorizer.fit_transform(texts) @ normalize(vectorizer.transform([QUERY])).T
    return {
        "options": {"use_idf": use_idf, "sublinear_tf": sublinear_tf, "normalize": is_normalized},
        "vocabulary_size": len(vectorizer.vocabulary_),
        "scores": scores.toarray().ravel().round(13).tolist(),
    }


def record_graph(links: list[list[int]]) -> dict[str, object]:
    graph = nx.from_dict_of_lists(dict(enumerate(links)), create_using=nx.DiGraph)
    lengths = dict(nx.all_pairs_shortest_path_length(graph))
    return {
        "links": links,
        "distances": [[lengths[start].get(target, -1) for target in graph] for start in graph],
        "tree": list(nx.bfs_edges(graph, 0)),
    }


def main() -> None:
    source = runpy.run_path(str(ROOT / "sims" / "figures" / "text_search" / "samples.py"))["SOLAR_SYSTEM"]
    sections = source.split("# ")[1:]
    titles = [section.splitlines()[0].lower() for section in sections]
    links = [[titles.index(name.lower()) for name in re.findall(r"\[\[([^]|]+)", section)] for section in sections]
    texts = [re.sub(r"\[\[\w+\|", "", section) for section in sections]
    random_graph = nx.gnm_random_graph(25, 40, seed=1, directed=True)
    reference = {
        "package": "scikit-learn, networkx",
        "version": f"{sklearn.__version__}, {nx.__version__}",
        "method": "TfidfVectorizer times the unit query vector; all_pairs_shortest_path_length and bfs_edges",
        "query": QUERY,
        "rankings": [
            record_scores(texts[:count], *options)
            for count in (9, len(texts))
            for options in itertools.product((True, False), repeat=3)
        ],
        "graphs": [record_graph(links), record_graph([list(random_graph[node]) for node in random_graph])],
    }
    OUTPUT_PATH.write_text(json.dumps(reference, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
