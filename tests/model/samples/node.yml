name: Report
runs: {using: node24, main: main.js, pre: pre.js, pre-if: always(), post: post.js, post-if: always()}
