<DOC doc_id="TOY_0001" type="story">
  <HEADLINE>Library reopens after the flood</HEADLINE>
  <DATELINE>PORT ALDER, June 2</DATELINE>
  <TEXT>
    <S s_id="1">The Alder Town Library reopened on Saturday.</S>
    <S s_id="2">It was closed by a flood in January.</S>
    <S s_id="3">Ines Varga runs the library.</S>
    <S s_id="4">She hired two assistants.</S>
  </TEXT>
</DOC>
