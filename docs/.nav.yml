# The order of the manual. A page that is not named here appears under "More".
nav:
  - Home: index.md
  - install.md
  - Tutorials: [tutorials/spectra.md, "tutorials/*.md"]
  - Look-up: [choosing.md, glossary.md, reference.md, coming-from.md]
  - Fitting a model: [command-line.md, files.md, instrument-files.md, recipes.md, calibration.md, reports.md]
  - Using a model: [saving.md, trust.md, updating.md, export.md]
  - Electronic noses: [enose.md, capture.md, drift.md]
  - Building your own model: [models.md, search.md]
  - Optimisers: [optimizers.md, pareto.md, sweeps.md, comparisons.md]
  - Background:
      - accuracy.md
      - performance.md
      - optimizer-benchmarks.md
      - methods.md
      - papers.md
      - formats.md
      - architecture.md
  - More:
      - glob: "*.md"
        ignore_no_matches: true
