<entailment_corpus>
  <TOPIC t_id="901">
    <H h_id="1">
      <H_sentence>The Alder Town Library reopened.</H_sentence>
      <text doc_id="TOY_0001" s_id="1" evaluation="YES">The Alder Town Library reopened on Saturday.</text>
    </H>
    <H h_id="2">
      <H_sentence>A flood closed the Alder Town Library.</H_sentence>
      <text doc_id="TOY_0001" s_id="2" evaluation="YES">It was closed by a flood in January.</text>
      <text doc_id="TOY_0002" s_id="10" evaluation="YES">A flood closed the Alder Town Library in January.</text>
    </H>
    <H h_id="3">
      <H_sentence>Ines Varga hired two assistants.</H_sentence>
      <text doc_id="TOY_0001" s_id="4" evaluation="YES">She hired two assistants.</text>
    </H>
  </TOPIC>
</entailment_corpus>
