"""Short, cited answers from a memory of documents and told facts."""
