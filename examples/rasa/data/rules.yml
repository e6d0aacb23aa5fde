version: "3.1"

rules:
  - rule: What the assistant does not understand, knowqa answers
    steps:
      - intent: nlu_fallback
      - action: action_knowqa_answer
      - slot_was_set: [{knowqa_found: true}]

  - rule: What knowqa cannot answer goes to a person
    steps:
      - intent: nlu_fallback
      - action: action_knowqa_answer
      - slot_was_set: [{knowqa_found: false}]
      - action: utter_handover

  - rule: Greet
    steps: [{intent: greet}, {action: utter_greet}]

  - rule: Remember a fact
    steps: [{intent: remember}, {action: action_knowqa_remember}]

  - rule: Take a press of Wrong
    steps:
      - intent: wrong
      - action: action_knowqa_answer
      - slot_was_set: [{knowqa_found: false}]

  - rule: Learn a file
    steps: [{intent: upload}, {action: action_knowqa_upload}]

  - rule: List the documents
    steps: [{intent: documents}, {action: action_knowqa_documents}]

  - rule: Forget a fact or a document
    steps: [{intent: forget}, {action: action_knowqa_forget}]
