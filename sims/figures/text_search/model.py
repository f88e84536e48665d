"""A search engine. A step fetches one page, and a query is answered from the pages fetched so far."""

from sims.pointer import Grip, Pointer
from sims.retrieval import Query, Ranking, TfIdf, parse_query
from sims.simulation import Frame, Readouts, Simulation, command
from sims.toolkit.memo import LastValueCache, LayerCache

from .engine import Collection, Engine
from .export import build_tables
from .interaction import TextSearchInteraction
from .settings import TextSearchSettings
from .view import Item, charts, postings, ranks, text
from .view.graph import GraphLayout


class TextSearch(Simulation):
    """Crawls linked pages breadth first, indexes their words, and ranks those that match a query by TF-IDF."""

    settings = TextSearchSettings()
    glides = True

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return self.settings.speed

    def setup(self) -> None:
        self.interaction = TextSearchInteraction(self)
        self._collections, self._engines = LastValueCache[Collection](), LastValueCache[Engine]()
        self._weights, self._rankings = LastValueCache[TfIdf](), LastValueCache[Ranking]()
        self._layouts, self._readouts = LastValueCache[GraphLayout](), LastValueCache[Readouts]()
        self._layers = LayerCache()
        #: The word whose arithmetic the ranks show, unless the pointer is over another.
        self.selected_term = ""
        self._apply_settings()

    def _apply_settings(self) -> None:
        """Parse, crawl, index and weight. Each stage reruns only if its inputs changed, and only parsing can fail."""
        settings = self.settings
        query = parse_query(settings.query) if settings.query.strip() else None
        collection = self._collections.get(settings.source_text, Collection, settings.source_text)
        page_count = max(len(collection.pages), 1)
        if max(settings.start, settings.target) > page_count:
            settings.update(start=min(settings.start, page_count), target=min(settings.target, page_count))
        crawl_inputs = collection, settings.start - 1, settings.fetch_unlinked
        self.engine = self._engines.get(crawl_inputs, Engine, *crawl_inputs)
        weight_inputs = self.engine.index, settings.use_idf, settings.sublinear_tf, settings.normalize
        self.tf_idf = self._weights.get(weight_inputs, TfIdf, *weight_inputs)
        self.parsed_query: Query | None = query
        self.interaction.hovered_item = None

    def reset(self) -> None:
        self.seek(0)

    def step(self) -> None:
        self.seek(self.fetch_count + 1)

    def last_step(self) -> int:
        return len(self.engine.crawl.order)

    def seek(self, step: int) -> None:
        self.fetch_count = step
        self.halted = "crawled" if step == self.last_step() else None

    def changed(self, names: set[str]) -> None:
        previous_engine = self.engine
        self._apply_settings()
        if names & {"pages", "start", "seed"}:
            self.restart()
        elif "query" in names or self.engine is not previous_engine:
            self._finish_crawl()

    def _finish_crawl(self) -> None:
        self.steps, self.partway = self.last_step(), 0.0
        self.seek(self.steps)

    @property
    def ranking(self) -> Ranking:
        if not self.parsed_query:
            return Ranking([], [], [], [], [])
        inputs = self.parsed_query, self.fetch_count
        return self._rankings.get((self.tf_idf, inputs), self.tf_idf.rank, *inputs)

    @command
    def load(self, source: str) -> None:
        """Open a text or Markdown file. “# Title” starts a page, and [[Title]] links to it."""
        source = source.removeprefix("\ufeff").replace("\r\n", "\n")
        if not (page_count := len(self._collections.get(source, Collection, source).pages)):
            raise ValueError("the file has no text")
        self.settings.update(pages="own", documents=source, start=1, target=page_count)
        self._apply_settings()
        self._finish_crawl()

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def find_item(self, layer: str | None, row: int | None) -> Item:
        """Return the page or the term that a row of the stage stands for."""
        columns = self.frame().get(layer or "", {})
        if row is None or "page" not in columns or not 0 <= row < len(columns["page"]):
            return None
        return columns["page"][row] if columns["page"][row] >= 0 else columns["term"][row] or None

    def select_item(self, item: Item) -> None:
        """Make a page the target, or a term the one that is explained."""
        self.interaction.hovered_item = None
        if isinstance(item, str):
            self.selected_term = item
        elif item is not None:
            self.settings.target = item + 1

    def activate_item(self, item: Item) -> None:
        """Search for a term of the index, or swap the ends of the path at its target. Select any other item."""
        settings = self.settings
        if isinstance(item, str) and settings.view == "index":
            # A term that is no valid query, such as one that is too long, must raise before it is assigned.
            settings.query = str(parse_query(str(Query(item))))
            self.changed({"query"})
        elif item == settings.target - 1 and settings.view == "crawl":
            settings.update(start=settings.target, target=settings.start)
            self.changed({"start", "target"})
        else:
            self.select_item(item)

    def frame(self) -> Frame:
        engine, count, query, layers = self.engine, self.fetch_count, self.parsed_query, self._layers
        if not engine.crawl.order:
            return text.build_headline("No pages", "Type some under Your documents, or open a file.")
        ranking, hovered, target = self.ranking, self.interaction.hovered_item, self.settings.target - 1
        page = hovered if isinstance(hovered, int) else target
        key = self.tf_idf, query, count
        frame = layers.get("distances", engine.collection, charts.build_distance_chart, engine.collection)
        frame = frame | layers.get("scores", key, charts.build_score_chart, engine, ranking)
        if self.settings.view == "index":
            frame |= layers.get("entries", (key, target), postings.build_entry_layer, engine, count, target)
            return frame | layers.get("postings", (key, page), postings.build_query_layers, engine, query, count, page)
        if self.settings.view == "ranks":
            term = hovered if isinstance(hovered, str) else self.selected_term
            inputs = engine, self.tf_idf, query, ranking, count, target, term
            return frame | layers.get("ranks", (key, target, term), ranks.build_layers, *inputs)
        layout = self._layouts.get(engine, GraphLayout, engine)
        return (
            frame
            | layers.get("links", engine, layout.build_link_layer)
            | layers.get("path", (engine, page), layout.build_path_layers, page)
            | layers.get("crawl", (key, page), layout.build_crawl_layers, ranking, count, page)
            | layout.build_fetch_layers(count, self.partway)
        )

    def export_tables(self) -> Frame:
        return build_tables(self.engine, self.tf_idf, self.ranking, self.fetch_count)

    def readouts(self) -> Readouts:
        inputs = self.engine, self.parsed_query, self.fetch_count, self.settings.target - 1
        return self._readouts.get(inputs, text.build_readouts, *inputs)
