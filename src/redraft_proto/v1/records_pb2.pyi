from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Pair(_message.Message):
    __slots__ = ("id", "old", "new", "student_id", "metadata_json", "comments")
    ID_FIELD_NUMBER: _ClassVar[int]
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    METADATA_JSON_FIELD_NUMBER: _ClassVar[int]
    COMMENTS_FIELD_NUMBER: _ClassVar[int]
    id: str
    old: str
    new: str
    student_id: str
    metadata_json: str
    comments: _containers.RepeatedCompositeFieldContainer[Comment]
    def __init__(self, id: _Optional[str] = ..., old: _Optional[str] = ..., new: _Optional[str] = ..., student_id: _Optional[str] = ..., metadata_json: _Optional[str] = ..., comments: _Optional[_Iterable[_Union[Comment, _Mapping]]] = ...) -> None: ...

class Comment(_message.Message):
    __slots__ = ("text", "start", "end", "author")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    text: str
    start: int
    end: int
    author: str
    def __init__(self, text: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., author: _Optional[str] = ...) -> None: ...

class Span(_message.Message):
    __slots__ = ("start", "end")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class Quote(_message.Message):
    __slots__ = ("start", "end", "text", "role", "role_confidence")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    ROLE_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    start: int
    end: int
    text: str
    role: str
    role_confidence: float
    def __init__(self, start: _Optional[int] = ..., end: _Optional[int] = ..., text: _Optional[str] = ..., role: _Optional[str] = ..., role_confidence: _Optional[float] = ...) -> None: ...

class Edit(_message.Message):
    __slots__ = ("old", "new")
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    old: Span
    new: Span
    def __init__(self, old: _Optional[_Union[Span, _Mapping]] = ..., new: _Optional[_Union[Span, _Mapping]] = ...) -> None: ...

class Desirability(_message.Message):
    __slots__ = ("label", "probability")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    label: str
    probability: float
    def __init__(self, label: _Optional[str] = ..., probability: _Optional[float] = ...) -> None: ...

class Revision(_message.Message):
    __slots__ = ("operation", "old", "new", "part", "purpose", "category", "confidence", "edits", "desirability")
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    PURPOSE_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    DESIRABILITY_FIELD_NUMBER: _ClassVar[int]
    operation: str
    old: _containers.RepeatedCompositeFieldContainer[Quote]
    new: _containers.RepeatedCompositeFieldContainer[Quote]
    part: str
    purpose: str
    category: str
    confidence: float
    edits: _containers.RepeatedCompositeFieldContainer[Edit]
    desirability: Desirability
    def __init__(self, operation: _Optional[str] = ..., old: _Optional[_Iterable[_Union[Quote, _Mapping]]] = ..., new: _Optional[_Iterable[_Union[Quote, _Mapping]]] = ..., part: _Optional[str] = ..., purpose: _Optional[str] = ..., category: _Optional[str] = ..., confidence: _Optional[float] = ..., edits: _Optional[_Iterable[_Union[Edit, _Mapping]]] = ..., desirability: _Optional[_Union[Desirability, _Mapping]] = ...) -> None: ...

class Sizes(_message.Message):
    __slots__ = ("old", "new")
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    old: int
    new: int
    def __init__(self, old: _Optional[int] = ..., new: _Optional[int] = ...) -> None: ...

class ParagraphBreaks(_message.Message):
    __slots__ = ("added", "removed")
    ADDED_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    added: int
    removed: int
    def __init__(self, added: _Optional[int] = ..., removed: _Optional[int] = ...) -> None: ...

class Summary(_message.Message):
    __slots__ = ("sentences", "words", "changes", "operations", "categories", "purposes", "desirability", "paragraph_breaks")
    class OperationsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class CategoriesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class PurposesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class DesirabilityEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    OPERATIONS_FIELD_NUMBER: _ClassVar[int]
    CATEGORIES_FIELD_NUMBER: _ClassVar[int]
    PURPOSES_FIELD_NUMBER: _ClassVar[int]
    DESIRABILITY_FIELD_NUMBER: _ClassVar[int]
    PARAGRAPH_BREAKS_FIELD_NUMBER: _ClassVar[int]
    sentences: Sizes
    words: Sizes
    changes: int
    operations: _containers.ScalarMap[str, int]
    categories: _containers.ScalarMap[str, int]
    purposes: _containers.ScalarMap[str, int]
    desirability: _containers.ScalarMap[str, int]
    paragraph_breaks: ParagraphBreaks
    def __init__(self, sentences: _Optional[_Union[Sizes, _Mapping]] = ..., words: _Optional[_Union[Sizes, _Mapping]] = ..., changes: _Optional[int] = ..., operations: _Optional[_Mapping[str, int]] = ..., categories: _Optional[_Mapping[str, int]] = ..., purposes: _Optional[_Mapping[str, int]] = ..., desirability: _Optional[_Mapping[str, int]] = ..., paragraph_breaks: _Optional[_Union[ParagraphBreaks, _Mapping]] = ...) -> None: ...

class Thesis(_message.Message):
    __slots__ = ("old", "new", "change")
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    old: _containers.RepeatedCompositeFieldContainer[Quote]
    new: _containers.RepeatedCompositeFieldContainer[Quote]
    change: str
    def __init__(self, old: _Optional[_Iterable[_Union[Quote, _Mapping]]] = ..., new: _Optional[_Iterable[_Union[Quote, _Mapping]]] = ..., change: _Optional[str] = ...) -> None: ...

class CommentOutcome(_message.Message):
    __slots__ = ("text", "start", "end", "author", "asks", "subjects", "passage", "response", "revisions")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    ASKS_FIELD_NUMBER: _ClassVar[int]
    SUBJECTS_FIELD_NUMBER: _ClassVar[int]
    PASSAGE_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_FIELD_NUMBER: _ClassVar[int]
    REVISIONS_FIELD_NUMBER: _ClassVar[int]
    text: str
    start: int
    end: int
    author: str
    asks: bool
    subjects: _containers.RepeatedScalarFieldContainer[str]
    passage: str
    response: str
    revisions: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, text: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., author: _Optional[str] = ..., asks: _Optional[bool] = ..., subjects: _Optional[_Iterable[str]] = ..., passage: _Optional[str] = ..., response: _Optional[str] = ..., revisions: _Optional[_Iterable[int]] = ...) -> None: ...

class CorrectedLabel(_message.Message):
    __slots__ = ("revision", "purpose")
    REVISION_FIELD_NUMBER: _ClassVar[int]
    PURPOSE_FIELD_NUMBER: _ClassVar[int]
    revision: int
    purpose: str
    def __init__(self, revision: _Optional[int] = ..., purpose: _Optional[str] = ...) -> None: ...

class CorrectedThesis(_message.Message):
    __slots__ = ("old", "new")
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    old: _containers.RepeatedScalarFieldContainer[int]
    new: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, old: _Optional[_Iterable[int]] = ..., new: _Optional[_Iterable[int]] = ...) -> None: ...

class CorrectedRemark(_message.Message):
    __slots__ = ("rule", "text")
    RULE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    rule: str
    text: str
    def __init__(self, rule: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class Tick(_message.Message):
    __slots__ = ("comment", "responded")
    COMMENT_FIELD_NUMBER: _ClassVar[int]
    RESPONDED_FIELD_NUMBER: _ClassVar[int]
    comment: int
    responded: bool
    def __init__(self, comment: _Optional[int] = ..., responded: _Optional[bool] = ...) -> None: ...

class Review(_message.Message):
    __slots__ = ("labels", "thesis", "remarks", "ticks", "note")
    LABELS_FIELD_NUMBER: _ClassVar[int]
    THESIS_FIELD_NUMBER: _ClassVar[int]
    REMARKS_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    labels: _containers.RepeatedCompositeFieldContainer[CorrectedLabel]
    thesis: CorrectedThesis
    remarks: _containers.RepeatedCompositeFieldContainer[CorrectedRemark]
    ticks: _containers.RepeatedCompositeFieldContainer[Tick]
    note: str
    def __init__(self, labels: _Optional[_Iterable[_Union[CorrectedLabel, _Mapping]]] = ..., thesis: _Optional[_Union[CorrectedThesis, _Mapping]] = ..., remarks: _Optional[_Iterable[_Union[CorrectedRemark, _Mapping]]] = ..., ticks: _Optional[_Iterable[_Union[Tick, _Mapping]]] = ..., note: _Optional[str] = ...) -> None: ...

class Notice(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: str
    message: str
    def __init__(self, code: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("id", "model", "old", "new", "revisions", "summary", "warnings", "student_id", "metadata_json", "thesis", "comments", "review")
    ID_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    REVISIONS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    METADATA_JSON_FIELD_NUMBER: _ClassVar[int]
    THESIS_FIELD_NUMBER: _ClassVar[int]
    COMMENTS_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    id: str
    model: str
    old: str
    new: str
    revisions: _containers.RepeatedCompositeFieldContainer[Revision]
    summary: Summary
    warnings: _containers.RepeatedCompositeFieldContainer[Notice]
    student_id: str
    metadata_json: str
    thesis: Thesis
    comments: _containers.RepeatedCompositeFieldContainer[CommentOutcome]
    review: Review
    def __init__(self, id: _Optional[str] = ..., model: _Optional[str] = ..., old: _Optional[str] = ..., new: _Optional[str] = ..., revisions: _Optional[_Iterable[_Union[Revision, _Mapping]]] = ..., summary: _Optional[_Union[Summary, _Mapping]] = ..., warnings: _Optional[_Iterable[_Union[Notice, _Mapping]]] = ..., student_id: _Optional[str] = ..., metadata_json: _Optional[str] = ..., thesis: _Optional[_Union[Thesis, _Mapping]] = ..., comments: _Optional[_Iterable[_Union[CommentOutcome, _Mapping]]] = ..., review: _Optional[_Union[Review, _Mapping]] = ...) -> None: ...

class Failure(_message.Message):
    __slots__ = ("id", "error", "student_id", "metadata_json")
    ID_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    STUDENT_ID_FIELD_NUMBER: _ClassVar[int]
    METADATA_JSON_FIELD_NUMBER: _ClassVar[int]
    id: str
    error: Notice
    student_id: str
    metadata_json: str
    def __init__(self, id: _Optional[str] = ..., error: _Optional[_Union[Notice, _Mapping]] = ..., student_id: _Optional[str] = ..., metadata_json: _Optional[str] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("result", "failure")
    RESULT_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    result: Result
    failure: Failure
    def __init__(self, result: _Optional[_Union[Result, _Mapping]] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ...) -> None: ...
