# The order of the manual. A page that is not named here appears under "More".
nav:
  - index.md
  - Tutorials:
      - tutorials/spectra.md
      - "tutorials/*.md"
  - Fitting and using a model: [command-line.md, files.md, instrument-files.md, recipes.md, trust.md, saving.md]
  - Electronic noses: [enose.md, capture.md, drift.md]
  - Building your own model: [models.md, search.md, coming-from.md]
  - Optimisers: [optimizers.md, pareto.md, sweeps.md, comparisons.md]
  - Background: [methods.md, papers.md, performance.md, optimizer-benchmarks.md, architecture.md]
  - reference.md
  - More:
      - glob: "*.md"
        ignore_no_matches: true
