recipe: default.v1
assistant_id: knowqa-example
language: en

pipeline:
  # A message with none of the keywords in data/nlu.yml has no intent, and so falls back to knowqa.
  - name: KeywordIntentClassifier
    case_sensitive: false
  - name: FallbackClassifier
    threshold: 0.5

policies:
  - name: RulePolicy
