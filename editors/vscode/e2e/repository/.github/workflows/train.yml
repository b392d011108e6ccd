name: Train
on:
  pull_request:
  push:
    branches: [main]
permissions: {}

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      matrix:
        cuda: ["12.8", "13.0"]
        python: ["3.12", "3.13"]
    steps:
      - run: echo "wheel for CUDA ${{ matrix.cuda }}"
      - run: echo "and Python ${{ matrix.pyhton }}"

  test:
    needs: build
    uses: ./.github/workflows/suite.yml
    with:
      suite: kernels

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - run: echo published
