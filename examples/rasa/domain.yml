version: "3.1"

intents: [greet, remember, wrong, upload, documents, forget]

entities: [text, knowqa_message]

slots:
  knowqa_found: {type: bool, influence_conversation: true, mappings: [{type: custom}]}
  knowqa_answer: {type: text, influence_conversation: false, mappings: [{type: custom}]}
  knowqa_confidence: {type: float, influence_conversation: false, mappings: [{type: custom}]}
  knowqa_source: {type: text, influence_conversation: false, mappings: [{type: custom}]}
  knowqa_unsure: {type: bool, influence_conversation: false, mappings: [{type: custom}]}

actions:
  - action_knowqa_answer
  - action_knowqa_remember
  - action_knowqa_upload
  - action_knowqa_documents
  - action_knowqa_forget

responses:
  utter_greet:
    - text: Hello! Ask me about the handbook.
  utter_handover:
    - text: Let me pass you to a colleague.
