"""Stories that teach Knowledgebot: bAbI, everyday ones generated from templates, and real sentences."""
