"""Rules about what an `if` or a comparison comes to."""

# Each of these says why a condition has a fixed outcome, which is more use than saying that it has one.
CAUSES = (
    "condition/constant",
    "condition/contradiction",
    "condition/impossible-value",
    "condition/malformed-ref",
    "condition/boolean-against-string",
    "condition/string-as-boolean",
    "condition/constant-operand",
    "condition/tautology",
    "condition/workflow-call-event",
    "condition/missing-status-function",
    "events/not-a-trigger",
    "events/ref-filtered-out",
    "events/field-absent",
    "matrix/impossible-value",
    "reusable/input-of-other-trigger",
    "cache/hit-misread",
    "runner/step-for-other-os",
)
