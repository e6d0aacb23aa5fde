version: "3.1"

nlu:
  - intent: greet
    examples: |
      - hello
      - привет
  - intent: remember
    examples: |
      - remember that
      - запомни
  - intent: documents
    examples: |
      - list documents
      - список документов
  - intent: forget
    examples: |
      - please forget
      - забудь
