<DOC doc_id="TOY_0002" type="story">
  <HEADLINE>Council counts the cost of January's flood</HEADLINE>
  <TEXT>
    <S s_id="10">A flood closed the Alder Town Library in January.</S>
    <S s_id="11">The council spent the spring mending roads, bridges and the harbour wall.</S>
  </TEXT>
</DOC>
