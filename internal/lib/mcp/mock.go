package mcp

// MockNearestFrame is the key in an error's data by which mcparley mock shows that its capture has no answer.
const MockNearestFrame = "nearestFrame"
